package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// pictureLine is one member of "pictures".
type pictureLine struct {
	first, line int
	words       string
}

// pictures takes the lines in any order, since a formatter may sort them as text.
func (p *parser) pictures() error {
	var lines []pictureLine
	err := p.object("pictures", func(key string) error {
		first, err := strconv.Atoi(key)
		if err != nil {
			return fmt.Errorf("a line of pictures goes by its first frame, not %.20q", key)
		}
		lines = append(lines, pictureLine{first: first, line: p.line})
		return p.value("a line of pictures", "a string", &lines[len(lines)-1].words)
	})
	if err != nil {
		return err
	}
	slices.SortFunc(lines, func(a, b pictureLine) int { return cmp.Compare(a.first, b.first) })
	for _, l := range lines {
		if p.replay.Pictures, err = l.appendTo(p.replay.Pictures); err != nil {
			p.line = l.line
			return err
		}
	}
	return nil
}

func (l pictureLine) appendTo(pictures []uint32) ([]uint32, error) {
	if l.first != len(pictures) {
		return nil, fmt.Errorf("these pictures start at frame %d, but those before them lead up to frame %d", l.first, len(pictures))
	}
	for word := range strings.FieldsSeq(l.words) {
		digits, times, repeats := strings.Cut(word, "*")
		sum, err := strconv.ParseUint(digits, 16, 32)
		count := 1
		if err == nil && repeats {
			count, err = strconv.Atoi(times)
		}
		if err != nil || len(digits) != 8 || count < 1 || count > MaxFrames+1-len(pictures) {
			return nil, fmt.Errorf("%.40q is no checksum: give 8 hex digits, then *N if N frames share it, for up to %d frames in all", word, MaxFrames)
		}
		pictures = append(pictures, slices.Repeat([]uint32{uint32(sum)}, count)...)
	}
	return pictures, nil
}

// picturesPerLine keeps a line of checksums within an editor's width.
const picturesPerLine = 10

// pictureLines starts each line with its first frame. SUM*N stands for N frames that look the same.
func pictureLines(pictures []uint32) (lines []string) {
	for frame := 0; frame < len(pictures); {
		first, words := frame, []string{}
		for frame < len(pictures) && len(words) < picturesPerLine {
			count := 1
			for frame+count < len(pictures) && pictures[frame+count] == pictures[frame] {
				count++
			}
			word := fmt.Sprintf("%08x", pictures[frame])
			if count > 1 {
				word += fmt.Sprint("*", count)
			}
			words, frame = append(words, word), frame+count
		}
		lines = append(lines, fmt.Sprintf(`"%d": "%s"`, first, strings.Join(words, " ")))
	}
	return lines
}
