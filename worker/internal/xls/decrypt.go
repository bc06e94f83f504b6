package xls

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha1"
	"encoding/binary"
	"math/bits"
	"slices"

	"bothy.example/bothy/worker/internal/ole"
	"bothy.example/bothy/worker/internal/sheet"
)

// cipher decrypts the data of a record, given its offset in the stream.
type cipher func(data []byte, offset int)

// decrypt opens a workbook that is locked with Excel's built-in password, in place, as
// [MS-OFFCRYPTO] specifies. It returns false if the workbook has another password.
func decrypt(stream ole.Bytes, lock ole.Bytes) bool {
	decipher := cipherFor(lock)
	if decipher == nil {
		return false
	}
	for offset := 0; offset+4 <= len(stream); offset += 4 + stream.U16(offset+2) {
		data := stream.Slice(offset+4, stream.U16(offset+2))
		switch stream.U16(offset) {
		case recordBegin, recordPassword:
		case recordSheet: // The sheet's offset is not encrypted.
			sheetOffset := slices.Clone(data.Slice(0, 4))
			decipher(data, offset+4)
			copy(data, sheetOffset)
		default:
			decipher(data, offset+4)
		}
	}
	return true
}

func cipherFor(lock ole.Bytes) cipher {
	var password []byte
	for _, c := range []byte(sheet.BuiltInPassword) {
		password = append(password, c, 0)
	}
	switch {
	case len(lock) <= 6:
		return xorCipher(lock.From(len(lock) - 4))
	case lock.U16(2) == 1:
		digest := md5.Sum(password)
		digest = md5.Sum(bytes.Repeat(slices.Concat(digest[:5], lock.Slice(6, 16)), 16))
		hash := func(data []byte) []byte { return new(md5.Sum(data))[:] }
		return rc4Cipher(func(block []byte) []byte { return hash(slices.Concat(digest[:5], block)) }, hash, lock.Slice(22, 32))
	}
	keyBytes, verifier := min(max(lock.U32(30)/8, 5), 16), lock.From(14+lock.U32(10))
	hash := func(data []byte) []byte { return new(sha1.Sum(data))[:] }
	digest := hash(slices.Concat(verifier.Slice(4, 16), password))
	return rc4Cipher(func(block []byte) []byte {
		key := hash(slices.Concat(digest, block))[:keyBytes]
		if keyBytes == 5 {
			key = append(key, make([]byte, 11)...)
		}
		return key
	}, hash, slices.Concat(verifier.Slice(20, 16), verifier.Slice(40, 20)))
}

// rc4Cipher has a new key for each block of the stream. The verifier is 16 bytes and their hash.
func rc4Cipher(key, hash func([]byte) []byte, verifier ole.Bytes) cipher {
	const blockBytes = 1024
	block, keyStream := -1, []byte(nil)
	decipher := func(data []byte, offset int) {
		for i := range data {
			if (offset+i)/blockBytes != block {
				block, keyStream = (offset+i)/blockBytes, make([]byte, blockBytes)
				generator, _ := rc4.NewCipher(key(binary.LittleEndian.AppendUint32(nil, uint32(block)))) // The key's size is valid.
				generator.XORKeyStream(keyStream, keyStream)
			}
			data[i] ^= keyStream[(offset+i)%blockBytes]
		}
	}
	verifier = slices.Clone(verifier)
	decipher(verifier, 0)
	if !bytes.Equal(hash(verifier.Slice(0, 16)), verifier.From(16)) {
		return nil
	}
	return decipher
}

// xorCipher undoes the obfuscation of Excel 95, whose lock holds a key and a hash of the password.
func xorCipher(lock ole.Bytes) cipher {
	const builtInKey, builtInHash = 0xb359, 0x9a0a
	if lock.U16(0) != builtInKey || lock.U16(2) != builtInHash {
		return nil
	}
	pad := []byte(sheet.BuiltInPassword + "\xbb")
	for i := range pad {
		pad[i] = bits.RotateLeft8(pad[i]^lock[i%2], 2)
	}
	return func(data []byte, offset int) {
		for i := range data {
			data[i] = bits.RotateLeft8(data[i], 3) ^ pad[(offset+len(data)+i)%len(pad)]
		}
	}
}
