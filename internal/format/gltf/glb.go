package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

var errTruncated = errors.New("the file is truncated")

// unwrapBinary returns the JSON chunk of a .glb, and keeps its binary chunk. Each number is 32 bits, little-endian:
//
//	"glTF" version length │ length "JSON" bytes │ length "BIN\0" bytes │ other chunks
func (r *reader) unwrapBinary(data []byte) (document []byte, err error) {
	const fileHeader, chunkHeader = 12, 8 // bytes
	word := binary.LittleEndian.Uint32
	if len(data) < fileHeader+chunkHeader {
		return nil, errTruncated
	}
	length := int(word(data[8:]))
	if length > len(data) || length < fileHeader+chunkHeader {
		return nil, errTruncated
	}
	if version := word(data[4:]); version != 2 {
		return nil, fmt.Errorf("it is glTF %d; export it as glTF 2.0", version)
	}
	for rest := data[fileHeader:length]; len(rest) > 0; {
		if len(rest) < chunkHeader || int(word(rest)) > len(rest)-chunkHeader {
			return nil, errTruncated
		}
		kind := string(rest[4:chunkHeader])
		chunk := rest[chunkHeader:][:word(rest)]
		switch {
		case document == nil && kind != "JSON":
			return nil, errors.New("its first chunk is not JSON")
		case document == nil:
			document = bytes.TrimRight(chunk, "\x00") // Some exporters pad it with zeros and not with spaces.
		case kind == "BIN\x00" && r.binary == nil:
			r.binary = chunk
		}
		rest = rest[chunkHeader+len(chunk):]
	}
	return document, nil
}
