package tool

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
)

// The markers in pictures and sounds are of kinds that an editor drops when it saves, so
// a file that someone has worked on is theirs.
const (
	pngStart = "\x89PNG\r\n\x1a\n"
	// pngHeaderEnd is where the first chunk, which has a fixed size, ends.
	pngHeaderEnd = 33
	// pngMarker is a private chunk that is not safe to copy, with its CRC.
	pngMarker = "\x00\x00\x00\x08plHDPlayhead\xa3\xaf\xf4\xad"

	gifStart = "GIF89a"
	// gifMarker is an application extension, and then the file's trailer.
	gifMarker = "\x21\xff\x0bPLAYHEAD1.0\x00;"

	wavStart = "RIFF"
	// wavMarker is a chunk of padding, after the samples.
	wavMarker = "JUNK\x08\x00\x00\x00Playhead"

	jsonMarker = `"generator": "playhead"`
	// maxJSON is the largest file that is read through for that key.
	maxJSON = 256 << 20
)

// mark returns content with its format's marker in it.
func mark(content []byte) ([]byte, error) {
	switch object := bytes.TrimSpace(content); {
	case isMarked(bytes.NewReader(content), int64(len(content))):
		return content, nil
	case bytes.HasPrefix(content, []byte(pngStart)) && len(content) > pngHeaderEnd:
		return slices.Concat(content[:pngHeaderEnd], []byte(pngMarker), content[pngHeaderEnd:]), nil
	case bytes.HasPrefix(content, []byte(gifStart)) && bytes.HasSuffix(content, []byte(";")):
		return slices.Concat(content[:len(content)-1], []byte(gifMarker)), nil
	case bytes.HasPrefix(content, []byte(wavStart)) && len(content) > 2*len(wavStart):
		marked := slices.Concat(content, []byte(wavMarker))
		binary.LittleEndian.PutUint32(marked[len(wavStart):], uint32(len(marked)-2*len(wavStart))) // the size of all that follows
		return marked, nil
	case bytes.HasPrefix(object, []byte("{")) && json.Valid(object):
		members := object[1:]
		first := bytes.TrimSpace(members)
		indent, comma := members[:len(members)-len(first)], ","
		if first[0] == '}' {
			comma = ""
		}
		return slices.Concat([]byte("{"), indent, []byte(jsonMarker+comma), members, []byte("\n")), nil
	}
	return nil, errors.New("internal error: only a PNG, a GIF, a WAV or a JSON object can be written")
}

func isMarked(file io.ReaderAt, size int64) bool {
	has := func(text string, at int64) bool {
		found := make([]byte, len(text))
		n, _ := file.ReadAt(found, at)
		return string(found[:n]) == text
	}
	switch {
	case has(pngStart, 0):
		return has(pngMarker, pngHeaderEnd)
	case has(gifStart, 0):
		return has(gifMarker, size-int64(len(gifMarker)))
	case has(wavStart, 0):
		return has(wavMarker, size-int64(len(wavMarker)))
	}
	// An editor may have moved the key, or put a byte order mark first.
	var start int64
	if byteOrderMark := "\uFEFF"; has(byteOrderMark, 0) {
		start = int64(len(byteOrderMark))
	}
	var object struct {
		Generator string `json:"generator"`
	}
	err := json.NewDecoder(io.NewSectionReader(file, start, maxJSON)).Decode(&object)
	return err == nil && object.Generator == "playhead"
}
