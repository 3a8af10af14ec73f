package syntax

// CountTokens returns the figure that PICO-8 holds against its limit of 8,192.
func CountTokens(source []byte) (count int, err error) {
	defer Catch(&err)
	s := scanner{source: source, line: 1}
	var beforeLast, last token
	for t := s.next(); t.kind != endOfFile; beforeLast, last, t = last, t, s.next() {
		switch t.kind {
		case comma, dot, colon, doubleColon, semicolon, rightParen, rightBracket, rightBrace, kwEnd, kwLocal:
		case number:
			// A sign and its numeral are one token.
			signed := (last.kind == Minus || last.kind == Tilde) && !t.spaced && !endsValue(beforeLast.kind)
			if !signed {
				count++
			}
		default:
			count++
		}
	}
	return count, nil
}

func endsValue(kind Kind) bool {
	switch kind {
	case name, number, text, Nil, True, False, ellipsis, rightParen, rightBracket, rightBrace, kwEnd, semicolon:
		return true
	default:
		return false
	}
}
