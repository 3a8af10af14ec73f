package syntax

import (
	"fmt"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// Kind is the kind of a token. The tree names its operators by it too.
type Kind uint8

// The token kinds.
const (
	endOfFile Kind = iota
	endOfLine      // seen only by the shorthands that end with their line
	name
	number
	dottedIndex
	text

	And
	kwBreak
	kwDo
	kwElse
	kwElseif
	kwEnd
	False
	kwFor
	kwFunction
	kwGoto
	kwIf
	kwIn
	kwLocal
	Nil
	Not
	Or
	kwRepeat
	kwReturn
	kwThen
	True
	kwUntil
	kwWhile

	// Each operator from Plus to DotDot has an assigning form, such as +=.
	Plus
	Minus
	Star
	Slash
	Backslash
	Percent
	Caret
	Ampersand
	Bar
	CaretCaret
	ShiftLeft
	ShiftRight
	LogicalShiftRight
	RotateLeft
	RotateRight
	DotDot

	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Tilde
	Hash
	At
	Dollar

	assign
	compoundAssign
	question
	leftParen
	rightParen
	leftBrace
	rightBrace
	leftBracket
	rightBracket
	doubleColon
	semicolon
	colon
	comma
	dot
	ellipsis
)

var spellings = [...]string{
	endOfFile: "<eof>", endOfLine: "<eol>", name: "<name>", number: "<number>", text: "<string>",

	And: "and", kwBreak: "break", kwDo: "do", kwElse: "else", kwElseif: "elseif", kwEnd: "end",
	False: "false", kwFor: "for", kwFunction: "function", kwGoto: "goto", kwIf: "if", kwIn: "in",
	kwLocal: "local", Nil: "nil", Not: "not", Or: "or", kwRepeat: "repeat", kwReturn: "return",
	kwThen: "then", True: "true", kwUntil: "until", kwWhile: "while",

	Plus: "+", Minus: "-", Star: "*", Slash: "/", Backslash: `\`, Percent: "%", Caret: "^",
	Ampersand: "&", Bar: "|", CaretCaret: "^^", ShiftLeft: "<<", ShiftRight: ">>",
	LogicalShiftRight: ">>>", RotateLeft: "<<>", RotateRight: ">><", DotDot: "..",

	Equal: "==", NotEqual: "~=", Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=",
	Tilde: "~", Hash: "#", At: "@", Dollar: "$",

	assign: "=", question: "?", leftParen: "(", rightParen: ")", leftBrace: "{", rightBrace: "}",
	leftBracket: "[", rightBracket: "]", doubleColon: "::", semicolon: ";", colon: ":", comma: ",",
	dot: ".", ellipsis: "...",
}

// kindsBySpelling holds the keywords and the punctuation.
var kindsBySpelling = func() map[string]Kind {
	kinds := map[string]Kind{"!=": NotEqual}
	for kind := And; kind <= ellipsis; kind++ {
		if kind != compoundAssign {
			kinds[spellings[kind]] = kind
		}
	}
	return kinds
}()

func (k Kind) String() string { return spellings[k] }

type token struct {
	kind     Kind
	operator Kind   // of a compoundAssign
	raw      []byte // as written
	text     string // a name, or a string's value
	number   fixed.Num
	line     int
	// startsLine ignores line breaks inside long comments and strings, as PICO-8 does.
	startsLine bool
	spaced     bool // something separates it from the token before
}

// Error is a syntax error. Its Message is P8SCII, since it quotes the source.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Fail abandons parsing or compiling. A deferred [Catch] turns it into an error.
func Fail(line int, format string, args ...any) {
	const longest = 200 // it may quote a name or a numeral of any length
	message := fmt.Sprintf(format, args...)
	if len(message) > longest {
		message = message[:longest] + "..."
	}
	panic(&Error{Line: line, Message: message})
}

// Catch, when deferred, stores in err the error of a [Fail].
func Catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	default:
		panic(failure)
	}
}

// IsKeyword reports whether a word cannot be a variable's name.
func IsKeyword(word string) bool {
	_, ok := kindsBySpelling[word]
	return ok
}
