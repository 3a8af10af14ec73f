package source

import (
	"regexp"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

func parseCode(code string) (*js.AST, bool) {
	tree, err := js.Parse(parse.NewInputString(code), js.Options{})
	return tree, err == nil
}

var bareWord = regexp.MustCompile(`(?:^|[^.\w$]|\.\.\.)([A-Za-z_$][\w$]*)`)

// FreeNames returns the variables that an expression, statements, a function or a method use and do not
// declare. For code that cannot be parsed, it returns every word that might be one.
func FreeNames(code string) (names []string) {
	for _, around := range [...][2]string{{"(", "\n)"}, {"({", "})"}, {"(class{", "})"}, {"(function(){", "\n})"}} {
		if tree, ok := parseCode(around[0] + code + around[1]); ok {
			for _, v := range tree.Undeclared {
				if name := string(v.Data); v.Uses > 0 && name != "arguments" && name[0] != '#' {
					names = append(names, name)
				}
			}
			return names
		}
	}
	for _, match := range bareWord.FindAllStringSubmatch(code, -1) {
		if _, isKeyword := js.Keywords[match[1]]; !isKeyword && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// IsPlain reports whether an expression assigns nothing and calls nothing but Math's functions and a few
// of a list's, so that only a getter could make it change the game.
func IsPlain(expression string) bool {
	tree, ok := parseCode("(" + expression + "\n)")
	if !ok || len(tree.List) != 1 {
		return false
	}
	finder := effectFinder{}
	js.Walk(&finder, tree)
	return !finder.found
}

type effectFinder struct{ found bool }

var (
	harmlessCall = regexp.MustCompile(`^Math\.\w+$|\.(includes|indexOf|at|startsWith|endsWith|toFixed)$`)
	// listCall is harmless if its argument is a function that is written out, and so is looked into.
	listCall = regexp.MustCompile(`\.(some|every|filter|map|find|findIndex)$`)
	changing = regexp.MustCompile(`^(\+\+|--|delete|await|(\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^])?=)$`)
)

func (f *effectFinder) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.CallExpr:
		callee := ""
		if dot, ok := n.X.(*js.DotExpr); ok {
			callee = "." + dot.Y.String()
			if v, ok := dot.X.(*js.Var); ok {
				callee = string(v.Data) + callee
			}
		}
		isWrittenOut := false
		if len(n.Args.List) == 1 {
			_, isWrittenOut = n.Args.List[0].Value.(*js.ArrowFunc)
		}
		f.found = f.found || !harmlessCall.MatchString(callee) && (!listCall.MatchString(callee) || !isWrittenOut)
	case *js.UnaryExpr:
		f.found = f.found || changing.MatchString(n.Op.String())
	case *js.BinaryExpr:
		f.found = f.found || changing.MatchString(n.Op.String())
	case *js.TemplateExpr:
		f.found = f.found || n.Tag != nil
	case *js.NewExpr, *js.ForInStmt, *js.ForOfStmt, *js.ForStmt, *js.WhileStmt, *js.DoWhileStmt:
		f.found = true
	}
	return f
}

func (*effectFinder) Exit(js.INode) {}
