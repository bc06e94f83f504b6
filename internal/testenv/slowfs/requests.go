package slowfs

import (
	"slices"

	"github.com/hanwen/go-fuse/v2/fuse"
)

// delayed passes on each request that the kernel waits for, after the folder's delay.
type delayed struct {
	fuse.RawFileSystem
	folder *Folder
}

// Init turns passthrough off, with which the kernel would read and write files without asking.
func (delayed) Init(*fuse.Server) {}

func (d delayed) Lookup(cancel <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	defer d.folder.wait("lookup")()
	return d.RawFileSystem.Lookup(cancel, in, name, out)
}

func (d delayed) GetAttr(cancel <-chan struct{}, in *fuse.GetAttrIn, out *fuse.AttrOut) fuse.Status {
	defer d.folder.wait("getattr")()
	return d.RawFileSystem.GetAttr(cancel, in, out)
}

func (d delayed) SetAttr(cancel <-chan struct{}, in *fuse.SetAttrIn, out *fuse.AttrOut) fuse.Status {
	defer d.folder.wait("setattr")()
	return d.RawFileSystem.SetAttr(cancel, in, out)
}

func (d delayed) Access(cancel <-chan struct{}, in *fuse.AccessIn) fuse.Status {
	defer d.folder.wait("access")()
	return d.RawFileSystem.Access(cancel, in)
}

func (d delayed) Mkdir(cancel <-chan struct{}, in *fuse.MkdirIn, name string, out *fuse.EntryOut) fuse.Status {
	defer d.folder.wait("mkdir")()
	return d.RawFileSystem.Mkdir(cancel, in, name, out)
}

func (d delayed) Unlink(cancel <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	defer d.folder.wait("unlink")()
	return d.RawFileSystem.Unlink(cancel, in, name)
}

func (d delayed) Rmdir(cancel <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	defer d.folder.wait("rmdir")()
	return d.RawFileSystem.Rmdir(cancel, in, name)
}

func (d delayed) Rename(cancel <-chan struct{}, in *fuse.RenameIn, oldName, newName string) fuse.Status {
	defer d.folder.wait("rename")()
	return d.RawFileSystem.Rename(cancel, in, oldName, newName)
}

func (d delayed) Create(cancel <-chan struct{}, in *fuse.CreateIn, name string, out *fuse.CreateOut) fuse.Status {
	defer d.folder.wait("create")()
	return d.RawFileSystem.Create(cancel, in, name, out)
}

func (d delayed) Open(cancel <-chan struct{}, in *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	defer d.folder.wait("open")()
	return d.RawFileSystem.Open(cancel, in, out)
}

func (d delayed) Read(cancel <-chan struct{}, in *fuse.ReadIn, buffer []byte) (fuse.ReadResult, fuse.Status) {
	defer d.folder.wait("read")()
	return d.RawFileSystem.Read(cancel, in, buffer)
}

func (d delayed) Writev(cancel <-chan struct{}, in *fuse.WriteIn, data [][]byte) (uint32, fuse.Status) {
	defer d.folder.wait("write")()
	return d.Write(cancel, in, slices.Concat(data...))
}

func (d delayed) SetLk(cancel <-chan struct{}, in *fuse.LkIn) fuse.Status {
	defer d.folder.wait("setlk")()
	return d.RawFileSystem.SetLk(cancel, in)
}

func (d delayed) SetLkw(cancel <-chan struct{}, in *fuse.LkIn) fuse.Status {
	defer d.folder.wait("setlkw")()
	return d.RawFileSystem.SetLkw(cancel, in)
}

func (d delayed) Flush(cancel <-chan struct{}, in *fuse.FlushIn) fuse.Status {
	defer d.folder.wait("flush")()
	return d.RawFileSystem.Flush(cancel, in)
}

func (d delayed) Fsync(cancel <-chan struct{}, in *fuse.FsyncIn) fuse.Status {
	defer d.folder.wait("fsync")()
	return d.RawFileSystem.Fsync(cancel, in)
}

func (d delayed) OpenDir(cancel <-chan struct{}, in *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	defer d.folder.wait("opendir")()
	return d.RawFileSystem.OpenDir(cancel, in, out)
}

func (d delayed) ReadDir(cancel <-chan struct{}, in *fuse.ReadIn, out *fuse.DirEntryList) fuse.Status {
	defer d.folder.wait("readdir")()
	return d.RawFileSystem.ReadDir(cancel, in, out)
}

func (d delayed) ReadDirPlus(cancel <-chan struct{}, in *fuse.ReadIn, out *fuse.DirEntryList) fuse.Status {
	defer d.folder.wait("readdirplus")()
	return d.RawFileSystem.ReadDirPlus(cancel, in, out)
}

func (d delayed) FsyncDir(cancel <-chan struct{}, in *fuse.FsyncIn) fuse.Status {
	defer d.folder.wait("fsyncdir")()
	return d.RawFileSystem.FsyncDir(cancel, in)
}

func (d delayed) StatFs(cancel <-chan struct{}, in *fuse.InHeader, out *fuse.StatfsOut) fuse.Status {
	defer d.folder.wait("statfs")()
	return d.RawFileSystem.StatFs(cancel, in, out)
}
