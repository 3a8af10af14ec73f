package source

import "strings"

// Originals returns the text of each of the game's own files that a source map gives, by the name that places have.
func (s *Set) Originals() map[string]string {
	all := map[string]string{}
	for _, script := range s.Own() {
		script.read()
		for _, o := range script.originals {
			if text := strings.Join(o.lines, "\n"); !o.isLibrary && text != "" {
				all[o.file] = text
			}
		}
	}
	return all
}
