package snapshot

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/pathrule"
)

func encode(t testing.TB, file File, content string) []byte {
	var stream bytes.Buffer
	writer, err := NewWriter(&stream, Header{RepoID: "r", Version: 7})
	require.NoError(t, err)
	require.NoError(t, errors.Join(writer.Add(File{Path: "gone", Deleted: true}, nil), writer.Add(file, []byte(content)), writer.Close()))
	return stream.Bytes()
}

func decode(stream []byte) (map[string]string, error) {
	reader, err := NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	files := map[string]string{}
	for {
		file, content, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return files, err
		}
		files[file.Path] = string(content)
	}
}

func compress(t testing.TB, plain []byte) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	require.NoError(t, err)
	return encoder.EncodeAll(plain, nil)
}

func TestOnlyAWholeStreamEndsCleanly(t *testing.T) {
	stream := encode(t, File{Path: "한 <b>.txt", Mode: ModeFile}, "caf\xe9\r\n")
	files, err := decode(stream)
	require.NoError(t, err)
	require.Equal(t, map[string]string{"gone": "", "한 <b>.txt": "caf\xe9\r\n"}, files)

	for cut := range stream {
		_, err := decode(stream[:cut])
		require.Error(t, err, "cut at %d", cut)
	}
}

func TestWhatIsUnsafeToWriteIsRefused(t *testing.T) {
	for want, file := range map[string]File{
		`contains ".."`:  {Path: "../x", Mode: ModeFile},
		"reserved":       {Path: ".bothy/state", Deleted: true},
		"leaves":         {Path: "link", Mode: ModeSymlink},
		"unknown mode":   {Path: "x", Mode: "device"},
		"does not match": {Path: "x", Mode: ModeFile, Blob: BlobID(nil)},
	} {
		_, err := decode(encode(t, file, "/etc"))
		require.ErrorContains(t, err, want)
	}
	_, err := decode(compress(t, []byte(`{"format":3}`+"\n")))
	require.ErrorContains(t, err, "upgrade")
	_, err = decode(compress(t, []byte(`{"format":1}`+"\n"+`{"path":"x","size":99999999999}`+"\n")))
	require.ErrorContains(t, err, "limit")
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(`{"format":1}` + "\n" + `{"path":"a","mode":"file","blob":"` + BlobID([]byte("x")) + `","size":1}` + "\nx" + `{"end":true}` + "\n"))
	f.Fuzz(func(t *testing.T, plain []byte) {
		files, _ := decode(compress(t, plain))
		for path := range files {
			require.NoError(t, pathrule.Check(path))
		}
	})
}
