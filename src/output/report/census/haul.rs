//! A census as the text of a haul, which is what apgsearch sends to Catagolue and keeps as its log.

use std::io::{BufWriter, Write};

use crate::base::Result;
use crate::rule::Rule;
use crate::study::census::Census;
use crate::study::identify::growth_code::md5;

/// Such as `b3s23` or `g3b2s`. A rule that Catagolue has no such name for keeps its own.
fn catagolue_name(rule: &Rule) -> String {
    let name = rule.to_string();
    let spelled = match Vec::from_iter(name.split('/'))[..] {
        _ if rule.grid().is_some() || name.starts_with("MAP") => return name,
        [birth, survival] => format!("{birth}{survival}"),
        [survival, birth, states] => {
            format!(
                "g{}b{birth}s{survival}{}",
                rule.states(),
                states.trim_start_matches(|digit: char| digit.is_ascii_digit())
            )
        }
        _ => return name,
    };
    spelled.to_ascii_lowercase()
}

impl Census {
    /// Writes it as Catagolue's haul text, so that it can be compared with apgsearch's. It cannot be read back.
    pub fn write_haul(&self, out: impl Write) -> Result<()> {
        let (options, mut objects, mut out) = (self.options(), self.objects(), BufWriter::new(out));
        objects.sort_by(|a, b| (b.count, &b.apgcode).cmp(&(a.count, &a.apgcode)));
        writeln!(out, "@VERSION hashlife-{}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "@MD5 {}", md5(options.seed()))?;
        writeln!(out, "@ROOT {}", options.seed())?;
        writeln!(out, "@RULE {}", catagolue_name(options.rule()))?;
        writeln!(out, "@SYMMETRY {}", options.symmetry_name())?;
        writeln!(out, "@NUM_SOUPS {}", self.soups())?;
        writeln!(out, "@NUM_OBJECTS {}", super::text::total(&objects))?;
        writeln!(out, "\n@CENSUS TABLE")?;
        objects.iter().try_for_each(|entry| writeln!(out, "{} {}", entry.apgcode, entry.count))?;
        writeln!(out, "\n@SAMPLE_SOUPIDS")?;
        for entry in &objects {
            writeln!(out, "{} {}", entry.apgcode, Vec::from_iter(entry.samples.iter().map(u64::to_string)).join(" "))?;
        }
        Ok(out.flush()?)
    }
}
