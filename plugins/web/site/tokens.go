package site

import (
	"iter"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Tokens yields those of a script, less spaces and comments, with their offsets. It ends at the first that is none.
func Tokens(script string) iter.Seq2[int, js.TokenType] {
	return func(yield func(int, js.TokenType) bool) {
		input := parse.NewInputString(script)
		for lexer, before := js.NewLexer(input), js.SemicolonToken; ; {
			offset := input.Offset()
			token, _ := lexer.Next()
			if (token == js.DivToken || token == js.DivEqToken) && !endsValue(before) {
				token, _ = lexer.RegExp()
			}
			switch token {
			case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			default:
				if before = token; token == js.ErrorToken || !yield(offset, token) {
					return
				}
			}
		}
	}
}

// endsValue reports whether a slash after a token divides.
func endsValue(token js.TokenType) bool {
	switch token {
	case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.StringToken, js.TemplateToken, js.TemplateEndToken, js.RegExpToken,
		js.IncrToken, js.DecrToken, js.ThisToken, js.PrivateIdentifierToken:
		return true
	}
	return js.IsIdentifier(token) || js.IsNumeric(token)
}
