package lockstep

import (
	"archive/zip"
	"bytes"
	"io"
	"iter"
	"maps"
	"slices"
)

const (
	// mostUnpacked bounds the text that is taken from one archive, as a small one can hold any amount.
	mostUnpacked = 64 << 20
	// sniffed is how much of a file shows that it is not text, so that art and sound stay packed.
	sniffed = 512
)

// opened yields a game's files or, if it is one zip archive such as a .love file, what may be text in that.
func opened(files map[string][]byte) iter.Seq2[string, []byte] {
	if all := slices.Collect(maps.Values(files)); len(all) == 1 {
		if archive, _ := zip.NewReader(bytes.NewReader(all[0]), int64(len(all[0]))); archive != nil {
			return unpacked(archive)
		}
	}
	return maps.All(files)
}

func unpacked(archive *zip.Reader) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		room := uint64(mostUnpacked)
		for _, entry := range archive.File {
			if entry.UncompressedSize64 > room || !mayBeText(readEntry(entry, sniffed)) {
				continue
			}
			if room -= entry.UncompressedSize64; !yield(entry.Name, readEntry(entry, mostUnpacked)) {
				return
			}
		}
	}
}

func mayBeText(start []byte) bool { return bytes.IndexByte(start, 0) < 0 }

// readEntry returns nil for one that is damaged.
func readEntry(entry *zip.File, limit int64) []byte {
	file, err := entry.Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil
	}
	return data
}
