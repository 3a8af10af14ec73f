package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Point is a place in a script.
type Point struct {
	Line   int `json:"lineNumber"`
	Column int `json:"columnNumber"`
}

// Compare orders points as they stand in a script.
func (p Point) Compare(other Point) int { return cmp.Or(p.Line-other.Line, p.Column-other.Column) }

// mapping ties a point of a script to one of a source. Without a source or a name, those are -1.
type mapping struct {
	Point
	source, name int
	original     Point
}

// sourceMap is read here, as the libraries for it neither list their mappings nor go from source to script.
type sourceMap struct {
	SourceRoot     string
	Sources        []string
	SourcesContent []string
	Names          []string
	Mappings       string

	all []mapping
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// parseMap returns nil for what is no source map, and leaves out mappings that point at nothing.
func parseMap(text []byte) *sourceMap {
	m := &sourceMap{}
	// A mark of byte order, or a line against being run as a script, may come first.
	if json.Unmarshal(text[max(bytes.IndexByte(text, '{'), 0):], m) != nil || m.Mappings == "" {
		return nil
	}
	var sums [5]int
	for line, segments := range strings.Split(m.Mappings, ";") {
		sums[0] = 0
		for segment := range strings.SplitSeq(segments, ",") {
			fields := addFields(&sums, segment)
			next := mapping{Point{line, sums[0]}, -1, -1, Point{sums[2], sums[3]}}
			if fields >= 4 && sums[1] >= 0 && sums[1] < len(m.Sources) && sums[2] >= 0 {
				next.source = sums[1]
			}
			if fields == 5 && sums[4] >= 0 && sums[4] < len(m.Names) {
				next.name = sums[4]
			}
			if fields > 0 && sums[0] >= 0 {
				m.all = append(m.all, next)
			}
		}
	}
	slices.SortStableFunc(m.all, func(a, b mapping) int { return a.Compare(b.Point) })
	return m
}

// addFields adds a segment's variable-length numbers to the sums, and returns how many it has.
func addFields(sums *[5]int, segment string) (fields int) {
	const more, sign = 32, 1
	value, shift := 0, 0
	for i := 0; i < len(segment) && fields < len(sums); i++ {
		digit := strings.IndexByte(base64Digits, segment[i])
		if value, shift = value|digit&(more-1)<<shift, shift+5; digit&more == 0 {
			sums[fields] += value >> 1 * (1 - 2*(value&sign))
			fields, value, shift = fields+1, 0, 0
		}
	}
	return fields
}

// from returns the index of the first mapping that is not before a point.
func (m *sourceMap) from(p Point) int {
	i, _ := slices.BinarySearchFunc(m.all, p, func(its mapping, p Point) int { return its.Compare(p) })
	return i
}

// at returns the mapping that covers a point, or else the next on its line.
func (m *sourceMap) at(p Point) (found mapping, ok bool) {
	i := m.from(Point{p.Line, p.Column + 1})
	for _, near := range [...]int{i - 1, i} {
		if near >= 0 && near < len(m.all) && m.all[near].Line == p.Line {
			return m.all[near], m.all[near].source >= 0
		}
	}
	return found, false
}
