//! What differs between systems in replacing a file: who may read the new one, and how it reaches the disk.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(super) use implementation::{create_private, share_like, sync_name};

/// On macOS, `sync_all` also flushes the drive's cache, which a network share refuses to do.
pub(super) fn sync_contents(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|error| match error.raw_os_error() {
        Some(libc::ENOTSUP | libc::ENOTTY | libc::EINVAL) => Ok(rustix::fs::fsync(file)?),
        _ => Err(error),
    });
    synced
}

#[cfg(unix)]
mod implementation {
    use std::io::ErrorKind;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use super::*;

    /// A new file that nobody can read who cannot read `model`, which exists.
    pub fn create_private(path: &Path, _model: &Path) -> io::Result<File> {
        File::options().write(true).create_new(true).mode(0o600).open(path)
    }

    /// Gives a file another's group and permissions. In any other group, they grant the group nothing. Where a file system
    /// refuses them, the file stays private.
    pub fn share_like(file: &File, model: &Path) {
        let Some(metadata) = fs::metadata(model).ok().filter(fs::Metadata::is_file) else { return };
        let (owner, group) = (Some(metadata.uid()), Some(metadata.gid()));
        let has_its_group = fchown(file, owner, group).or_else(|_| fchown(file, None, group)).is_ok()
            || file.metadata().is_ok_and(|ours| ours.gid() == metadata.gid());
        let kept = if has_its_group && copy_access_list(file, model) { 0o777 } else { 0o707 };
        let _ = file.set_permissions(fs::Permissions::from_mode(metadata.mode() & kept));
    }

    /// Tells whether it could. Where a file has such a list, the group's bits of its mode are only a mask on that.
    #[cfg(target_os = "linux")]
    fn copy_access_list(file: &File, model: &Path) -> bool {
        use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
        use rustix::io::Errno;

        const NAME: &str = "system.posix_acl_access";
        let mut list = vec![0; 1 << 16];
        let copied = match getxattr(model, NAME, &mut list[..]) {
            Ok(length) => return fsetxattr(file, NAME, &list[..length], XattrFlags::empty()).is_ok(),
            // The folder may have given it one.
            Err(Errno::NODATA) => fremovexattr(file, NAME),
            Err(error) => Err(error),
        };
        matches!(copied, Ok(()) | Err(Errno::NODATA | Errno::NOTSUP))
    }

    #[cfg(not(target_os = "linux"))]
    fn copy_access_list(_file: &File, _model: &Path) -> bool {
        true
    }

    /// Until its folder is on the disk, a power cut could undo a rename. Some folders cannot be opened or synced.
    pub fn sync_name(_file: &File, path: &Path) -> io::Result<()> {
        let is_unsupported =
            |kind| matches!(kind, ErrorKind::InvalidInput | ErrorKind::PermissionDenied | ErrorKind::Unsupported);
        match File::open(path.with_file_name(".")).and_then(|folder| sync_contents(&folder)) {
            Err(error) if is_unsupported(error.kind()) => Ok(()),
            synced => synced,
        }
    }
}

#[cfg(windows)]
mod implementation {
    use std::os::windows::ffi::OsStrExt;
    use std::os::windows::io::{HandleOrInvalid, OwnedHandle};
    use std::ptr::null_mut;

    use windows_sys::Win32::Foundation::GENERIC_WRITE;
    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetFileSecurityW, SECURITY_ATTRIBUTES};
    use windows_sys::Win32::Storage::FileSystem::{
        CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE,
    };

    use super::*;

    /// A new file would have its folder's access list. This one has the model's, if the file system keeps any.
    pub fn create_private(path: &Path, model: &Path) -> io::Result<File> {
        /// An access list has at most 64 KiB, and its descriptor a short header.
        const WORDS: usize = (1 << 14) + 64;
        // A canonical name may be of any length.
        let wide = |path: &Path| {
            let path = fs::canonicalize(path.with_file_name("."))?.join(path.file_name().unwrap_or_default());
            io::Result::Ok(Vec::from_iter(path.as_os_str().encode_wide().chain([0])))
        };
        let (path, model, mut words) = (wide(path)?, wide(model)?, vec![0u32; WORDS]);
        let (descriptor, bytes) = (words.as_mut_ptr().cast(), size_of_val(&words[..]) as u32);
        // SAFETY: both names end in zero, the descriptor has room for that many bytes, and nothing else owns the handle.
        let handle = unsafe {
            let has_list = GetFileSecurityW(model.as_ptr(), DACL_SECURITY_INFORMATION, descriptor, bytes, &mut 0) != 0;
            let security = SECURITY_ATTRIBUTES {
                nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
                lpSecurityDescriptor: if has_list { descriptor } else { null_mut() },
                bInheritHandle: 0,
            };
            let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
            let (name, attributes) = (path.as_ptr(), FILE_ATTRIBUTE_NORMAL);
            HandleOrInvalid::from_raw_handle(CreateFileW(
                name,
                GENERIC_WRITE,
                sharing,
                &security,
                CREATE_NEW,
                attributes,
                null_mut(),
            ))
        };
        OwnedHandle::try_from(handle).map(File::from).map_err(|_| io::Error::last_os_error())
    }

    /// It has had the access list from the start.
    pub fn share_like(_file: &File, _model: &Path) {}

    /// A folder cannot be synced, but a file's name is among its own metadata.
    pub fn sync_name(file: &File, _path: &Path) -> io::Result<()> {
        file.sync_all()
    }
}
