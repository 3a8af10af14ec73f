package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"slices"
)

const (
	// headSize is that of a record's length and checksum.
	headSize = 8
	// leastBlob is the size from which an entry is a file of its own. Those are mostly a game's files,
	// which many sessions have alike.
	leastBlob = 16 << 10
)

// The kinds of item in a record.
const (
	itemEntry byte = iota
	itemBlob
)

// encode returns one record of some entries, and the blobs that it names, which it writes.
func (s *Session) encode(entries [][]byte) (record []byte, blobs map[string]bool, err error) {
	record = make([]byte, headSize, 256)
	for _, item := range entries {
		kind := itemEntry
		if len(item) >= leastBlob {
			sum := sha256.Sum256(item)
			name := hex.EncodeToString(sum[:])
			if err := s.writeBlob(name, item); err != nil {
				return nil, nil, err
			}
			if blobs == nil {
				blobs = map[string]bool{}
			}
			kind, item, blobs[name] = itemBlob, sum[:], true
		}
		record = append(binary.AppendUvarint(append(record, kind), uint64(len(item))), item...)
	}
	binary.LittleEndian.PutUint32(record, uint32(len(record)-headSize))
	binary.LittleEndian.PutUint32(record[4:], checksum(record[:4], record[headSize:]))
	return record, blobs, nil
}

// checksum covers the length too, so that a stretch of zeros is no record.
func checksum(length, body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(length), crc32.IEEETable, body)
}

// bodyOf returns that of the record that some bytes start with, if it is whole.
func bodyOf(log []byte) (body []byte, ok bool) {
	if len(log) < headSize || uint64(binary.LittleEndian.Uint32(log)) > uint64(len(log)-headSize) {
		return nil, false
	}
	body = log[headSize:][:binary.LittleEndian.Uint32(log)]
	return body, checksum(log[:4], body) == binary.LittleEndian.Uint32(log[4:])
}

// decode returns the entries of a log's whole records, and their size. What follows is a torn record,
// unless it is damage.
func (s *Session) decode(log []byte) (entries [][]byte, size int64, isDamaged bool) {
	for rest := log; len(rest) > 0; {
		body, ok := bodyOf(rest)
		if !ok {
			return entries, size, hasRecord(rest[1:])
		}
		more, ok := s.itemsOf(body)
		if !ok {
			return entries, size, true
		}
		entries, size, rest = append(entries, more...), size+int64(headSize+len(body)), rest[headSize+len(body):]
	}
	return entries, size, false
}

// hasRecord looks near the start of some bytes for a small whole record, which a torn one has none after.
func hasRecord(log []byte) bool {
	const searched, small = 1 << 20, 4 << 10
	for i := range min(len(log), searched) {
		if body, ok := bodyOf(log[i:min(i+small, len(log))]); ok && len(body) > 0 {
			return true
		}
	}
	return false
}

func (s *Session) itemsOf(body []byte) (entries [][]byte, ok bool) {
	for len(body) > 0 {
		length, width := binary.Uvarint(body[1:])
		if width <= 0 || length > uint64(len(body)-1-width) || body[0] > itemBlob {
			return nil, false
		}
		kind, item := body[0], slices.Clip(body[1+width:][:length])
		if body = body[1+width+len(item):]; kind == itemBlob {
			blob, err := os.ReadFile(s.path("blobs", hex.EncodeToString(item)))
			if sum := sha256.Sum256(blob); err != nil || string(sum[:]) != string(item) {
				return nil, false
			}
			item = blob
		}
		entries = append(entries, item)
	}
	return entries, true
}
