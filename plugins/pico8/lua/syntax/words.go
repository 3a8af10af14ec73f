package syntax

import "iter"

// Word is a name or a string in some source.
type Word struct {
	Text     string
	IsString bool
	// IsField means that it follows a dot or a colon.
	IsField bool
	// IsDefined means that it is assigned, or is the name of a function's definition.
	IsDefined bool
	// Path is the source of the expression that it ends, such as objects[1].hp for hp.
	Path []byte
	// StartsKey and EndsKey are for a string that is joined to more in square brackets, as in t["a"..n].
	StartsKey, EndsKey bool
	// Call is how a name is called, and Argument is the string that comes first in a [CallWithString].
	Call     CallForm
	Argument string
}

// CallForm is what is plain about a call's first argument.
type CallForm uint8

// The forms.
const (
	OtherUse CallForm = iota
	CallWithNothing
	CallWithString
)

// Words returns the names and strings of some source, or an [*Error] for a bad token.
func Words(source Source) (words []Word, err error) {
	defer Catch(&err)
	s := scanner{source: source.Text, line: 1, dottedIndexes: source.DottedIndexes}
	// openings holds, for each open bracket, the start of the path that it is in.
	var openings []int
	var last Kind
	start, squares := 0, 0
	for t := s.next(); t.kind != endOfFile; last, t = t.kind, s.next() {
		isField := last == dot || last == colon
		opens := t.kind == leftParen || t.kind == leftBracket || t.kind == leftBrace
		if goesOn := isField || t.kind == dot || t.kind == colon || endsPrefix(last) && (opens || t.kind == dottedIndex); !goesOn {
			start = s.pos - len(t.raw)
		}
		switch t.kind {
		case leftParen, leftBrace, leftBracket:
			openings = append(openings, start)
		case rightParen, rightBrace, rightBracket:
			if n := len(openings) - 1; n >= 0 {
				start, openings = openings[n], openings[:n]
			}
		case name:
			word := Word{Text: t.text, IsField: isField, Path: s.source[start:s.pos], IsDefined: last == kwFunction}
			word.describeUse(s)
			words = append(words, word)
		case text:
			ahead := s
			words = append(words, Word{
				Text: t.text, IsString: true, StartsKey: squares > 0 && ahead.next().kind == DotDot, EndsKey: squares > 0 && last == DotDot,
			})
		}
		switch t.kind {
		case leftBracket:
			squares++
		case rightBracket:
			squares--
		}
	}
	return words, nil
}

func (w *Word) describeUse(ahead scanner) {
	switch next := ahead.next(); next.kind {
	case assign:
		w.IsDefined = true
	case text:
		w.Call, w.Argument = CallWithString, next.text
	case leftParen:
		if first := ahead.next(); first.kind == rightParen {
			w.Call = CallWithNothing
		} else if after := ahead.next().kind; first.kind == text && (after == comma || after == rightParen) {
			w.Call, w.Argument = CallWithString, first.text
		}
	}
}

// IsName reports whether some text has the form of a name.
func IsName(text string) bool {
	for word := range WordsInText(text) {
		return word == text && !isDigit(text[0])
	}
	return false
}

// WordsInText yields the runs of the characters that names are made of.
func WordsInText(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for end := 0; end <= len(text); end++ {
			if end < len(text) && isWordByte(text[end]) {
				continue
			}
			if end > start && !yield(text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}
