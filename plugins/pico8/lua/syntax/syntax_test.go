package syntax

import (
	"strings"
	"testing"
)

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"x=1\ny==2":                         "line 2: unexpected '=='",
		"x\n\ny=1":                          "line 1: unexpected 'y'",
		"if a then\n\nx=1\n\n":              "line 1: unclosed 'if': 'end' expected near <eof>",
		"if (a)\nx=1":                       "line 2: 'then' expected near 'x'",
		"if (a) --[[\n]] x=1":               "line 2: 'then' expected near 'x'",
		"if (a) f(1,\n2)":                   "line 1: unexpected symbol near <eol>",
		"if (a) or (b) x=1":                 "line 1: 'then' expected near 'x'",
		"?1 x=2":                            "line 1: <eol> expected near 'x'",
		"x='a\n'":                           "line 1: unfinished string near ''a'",
		`x="\q"`:                            `line 1: invalid escape sequence near '\q'`,
		`x="\256"`:                          `line 1: decimal escape too large near '\256'`,
		"\n--[[ a\nb":                       "line 2: unfinished long comment",
		"x=1..2":                            "line 1: malformed number near '1..2'",
		"x=a.1":                             "line 1: unexpected symbol near '.1'",
		"x=`":                               "line 1: unexpected symbol near '`'",
		"break":                             "line 1: <break> is not inside a loop",
		"::a:: function f() goto a end":     "line 1: no visible label 'a' for <goto>",
		"goto a local x ::a:: x=1":          "line 1: <goto a> jumps into the scope of local 'x'",
		"::a:: ::a::":                       "line 1: label 'a' already defined",
		"function f() return ... end":       "line 1: cannot use '...' outside a vararg function near '...'",
		"f()=1":                             "line 1: cannot assign to this expression near '='",
		"x=" + strings.Repeat("(", 100_000): "line 1: code is nested more than 200 levels deep",
		"x=a" + strings.Repeat("+a", 9000):  "line 1: an expression chains more than 8192 operations",
		"f" + strings.Repeat("()", 9000):    "line 1: an expression chains more than 8192 operations",
		"function a" + strings.Repeat(".b", 9000):                              "line 1: an expression chains more than 8192 operations",
		"x=(a" + strings.Repeat(".b", 5000) + ")" + strings.Repeat("+a", 5000): "line 1: an expression chains more than 8192 operations",
		"x={" + strings.Repeat("a.b+c,", 9000):                                 "line 1: unexpected symbol near <eof>",
	} {
		if _, err := Parse(Source{Text: []byte(source)}); err == nil || err.Error() != want {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
}

func TestCountTokens(t *testing.T) {
	for source, want := range map[string]int{
		"local a,b=1,'x' -- c":     5,
		"a.b:c(d[1],{})":           8,
		"if (a) b+=1 else ?b":      9,
		"function f(...) end":      4,
		"::a:: goto a;":            3,
		"x=-1 y=x-1 z=- 1 w=f(~1)": 17,
	} {
		if got, err := CountTokens([]byte(source)); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", source, got, err, want)
		}
	}
}
