package site

import (
	"strings"
	"testing"
)

func TestOnlyDynamicImportsAreRenamed(t *testing.T) {
	for script, want := range map[string]string{
		`import("a").then(f)`:                      `$mport("a").then(f)`,
		"x = 1 / 2; await import (`${f(1)}`)":      "x = 1 / 2; await $mport (`${f(1)}`)",
		`/"/.test(s) && import(s)`:                 `/"/.test(s) && $mport(s)`,
		`"import(a)"; /import(b)/; // import(c)`:   "",
		`class A { import(x) {} }; a.import(1)`:    "",
		`import a from "a"; f("import(", a.meta);`: "",
	} {
		got, function := withImporter([]byte(script))
		if want == "" && (string(got) != script || function != "") || want != "" && (string(got) != want || function == "") {
			t.Errorf("%s became %s, with %q", script, got, function)
		}
	}
}

func TestRewritingMovesNoLine(t *testing.T) {
	const page = "\ufeff<!-- <script> -->\r\n<script async src=a.js></script>\r\n<script type=module>let a\r\nimport('b')</script>\r\n" +
		"<script>\r\n'use strict'; import('c')</script><script type=x-shader>import(d)</script>\r\n<p>caf\xe9"
	got := string((&Site{}).rewritePage(FolderOrigin+"/", []byte(page)))
	want := strings.NewReplacer("async", "defer", "<script>\r\n'use", "<script>'use strict';\r\n'use").Replace(page)
	if AsWritten(got) != want || !strings.Contains(got, "get a(){") || strings.Count(got, importerSource) != 2 {
		t.Errorf("it became %q", got)
	}
}

func TestAScriptWithAChecksumIsLeftAlone(t *testing.T) {
	s, module := &Site{Origin: FolderOrigin}, []byte("export let a")
	s.rewritePage(FolderOrigin+"/index.html", []byte(`<script type=module src="./a.js" integrity="sha256-x"></script>`))
	for name, isChanged := range map[string]bool{"a.js": false, "b.js": true, "node_modules/c.js": false} {
		request := Request{URL: FolderOrigin + "/" + name, Kind: "Script", Headers: map[string]string{"Origin": FolderOrigin}}
		if got := s.rewrite(request, module); (string(got) != string(module)) != isChanged {
			t.Errorf("%s became %s", name, got)
		}
	}
}
