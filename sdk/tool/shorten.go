package tool

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxText is the most bytes of text in a result.
const MaxText = 32_000

// Shorten returns text that fits [MaxText]. A JSON object stays one: its long
// lists, objects and strings lose their middles, and "truncated" counts the
// items dropped and the strings cut. Other text loses its middle.
func Shorten(text string) string {
	if len(text) <= MaxText {
		return text
	}
	if text[0] != '{' || !json.Valid([]byte(text)) {
		return cut(text, MaxText-64)
	}
	root := parseTree(text)
	earlier := root.count("truncated")
	write := func(keep int) []byte {
		writer := treeWriter{keep: keep, limit: MaxText, dropped: earlier}
		writer.write(root, 0)
		return fmt.Appendf(writer.text[:len(writer.text)-1], `,"truncated":%d}`, writer.dropped)
	}
	// The count takes in any earlier one, so that the key appears once.
	root.remove("truncated")
	if len(root.children) == 0 {
		return `{"truncated":1}`
	}
	keep := sort.Search(MaxText, func(keep int) bool { return len(write(keep+1)) > MaxText })
	return string(write(keep))
}

// cut replaces the middle of a text of over limit bytes with a count of them.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := limit/2, len(text)-limit/2
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s…(%d bytes cut)…%s", text[:head], tail-head, text[tail:])
}

// node is a JSON value that keeps the order of its keys.
type node struct {
	key      string
	token    json.Token // a scalar, or the opening json.Delim
	children []*node
}

// parseTree reads JSON that is known to be valid.
func parseTree(text string) *node {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return readNode(decoder, "")
}

func readNode(decoder *json.Decoder, key string) *node {
	n := &node{key: key}
	n.token, _ = decoder.Token()
	if opening, ok := n.token.(json.Delim); ok {
		for decoder.More() {
			var name json.Token = ""
			if opening == '{' {
				name, _ = decoder.Token()
			}
			n.children = append(n.children, readNode(decoder, name.(string)))
		}
		_, _ = decoder.Token()
	}
	return n
}

// count returns the whole number under a key, or else 0.
func (n *node) count(key string) (count int) {
	for _, child := range n.children {
		if number, ok := child.token.(json.Number); ok && child.key == key {
			count, _ = strconv.Atoi(string(number))
		}
	}
	return count
}

func (n *node) remove(key string) {
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child.key == key })
}

// treeWriter writes a tree with about keep items in each list or object.
// With keep at zero, any object fits MaxText.
type treeWriter struct {
	keep    int
	limit   int // if not zero, the text is of no use past this length
	text    []byte
	dropped int
}

func (w *treeWriter) write(n *node, depth int) {
	opening, ok := n.token.(json.Delim)
	if !ok {
		w.writeScalar(n.token)
		return
	}
	kept := n.children
	if most := w.mostItems(opening, depth); len(kept) > most {
		w.dropped += len(kept) - most
		kept = slices.Concat(kept[:most-most/2], kept[len(kept)-most/2:])
	}
	w.text = append(w.text, byte(opening))
	for i, child := range kept {
		if w.limit > 0 && len(w.text) > w.limit {
			break
		}
		if i > 0 {
			w.text = append(w.text, ',')
		}
		if opening == '{' {
			w.writeScalar(child.key)
			w.text = append(w.text, ':')
		}
		w.write(child, depth+1)
	}
	w.text = append(w.text, byte(opening)+2) // ] and } come two after [ and {
}

// mostItems spares the outer objects, whose keys are what the caller asked for.
func (w *treeWriter) mostItems(opening json.Delim, depth int) int {
	switch {
	case depth == 0:
		return max(w.keep, 32)
	case depth == 1 && opening == '{' && w.keep > 0:
		return max(w.keep, 64)
	}
	return w.keep
}

func (w *treeWriter) writeScalar(scalar any) {
	most := max(64, 4*w.keep)
	if number, ok := scalar.(json.Number); ok && len(number) > most {
		scalar = string(number)
	}
	if text, ok := scalar.(string); ok && len(text) > most {
		scalar = cut(text, most)
		w.dropped++
	}
	encoded, _ := marshal(scalar) // a scalar always encodes
	w.text = append(w.text, encoded...)
}
