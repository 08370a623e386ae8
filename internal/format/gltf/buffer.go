package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// fetched is the contents of a buffer, or why it has none.
type fetched struct {
	data []byte
	err  error
}

// lineBreaks removes those that wrapping a long URI leaves in it, and tabs.
var lineBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// fetch returns the data that a URI embeds, or the file that it names.
func (r *reader) fetch(uri string) ([]byte, error) {
	uri = strings.Trim(lineBreaks.Replace(uri), " ")
	if scheme, rest, ok := strings.Cut(uri, ":"); ok && strings.EqualFold(scheme, "data") {
		return embedded(rest)
	}
	if strings.Contains(uri, "://") {
		return nil, errors.New("its URI is outside the asset root; put the file beside the model")
	}
	if name, err := url.PathUnescape(uri); err == nil {
		uri = name
	}
	data, err := r.Open(uri)
	r.budget += budgetPerByte * len(data)
	return data, err
}

// embedded decodes what follows "data:", by RFC 2397.
func embedded(uri string) ([]byte, error) {
	header, escaped, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("its data URI lacks the comma before the data")
	}
	contents, err := url.PathUnescape(escaped)
	if err != nil {
		return nil, fmt.Errorf("its embedded data has an %w", err)
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(contents), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(contents, "=\r\n"))
	if err != nil {
		return nil, errors.New("its embedded data is not valid base64")
	}
	return data, nil
}

func (r *reader) buffer(i whole) []byte {
	pick(r, "buffers", r.Buffers, i)
	if r.err != nil {
		return nil
	}
	b, known := r.buffers[i]
	if !known {
		b.data, b.err = r.loadBuffer(i)
		r.buffers[i] = b
	}
	if b.err != nil {
		r.fail("%w", b.err)
	}
	return b.data
}

func (r *reader) loadBuffer(i whole) (data []byte, err error) {
	b := r.Buffers[i]
	switch {
	case b.URI != "":
		data, err = r.fetch(b.URI)
	case i == 0 && r.binary != nil:
		data = r.binary
	case b.ByteLength > 0:
		err = errors.New("it has no uri, and is not the binary chunk of a .glb")
	}
	if err != nil {
		return nil, fmt.Errorf("buffers[%d]: %w", i, err)
	}
	if len(data) < int(b.ByteLength) {
		return nil, fmt.Errorf("buffers[%d] is truncated: it has %d of its %d bytes", i, len(data), b.ByteLength)
	}
	return data[:b.ByteLength], nil
}

func (r *reader) view(i whole) (data []byte, stride int) {
	v := pick(r, "bufferViews", r.BufferViews, i)
	data = r.buffer(v.Buffer)
	if int(v.ByteOffset+v.ByteLength) > len(data) {
		r.fail("bufferViews[%d] ends at byte %d, past the %d of its buffer", i, v.ByteOffset+v.ByteLength, len(data))
		return nil, 0
	}
	return data[v.ByteOffset:][:v.ByteLength], int(v.ByteStride)
}
