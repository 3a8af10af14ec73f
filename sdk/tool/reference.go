package tool

import (
	"fmt"
	"strings"
)

// Reference is the tool's section of a Markdown reference page. prefix goes
// before its name: "pico8_".
func (t *Tool) Reference(prefix string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "### %s%s\n\n%s", prefix, t.Name, t.Description)
	switch {
	case t.ReadOnly:
		page.WriteString(" *Read-only.*")
	case t.Destructive:
		page.WriteString(" *Destructive.*")
	}
	page.WriteString("\n")
	if len(t.args.fields) > 0 {
		page.WriteString("\n| argument | value | default | meaning |\n|---|---|---|---|\n")
		t.args.writeRows(&page, "")
	}
	if t.Doc != "" {
		fmt.Fprintf(&page, "\n%s\n", strings.TrimSpace(t.Doc))
	}
	return page.String()
}

var tableCell = strings.NewReplacer("|", `\|`, "\n", " ")

func (p *param) writeRows(page *strings.Builder, prefix string) {
	for _, field := range p.fields {
		fallback := ""
		if field.required {
			fallback = "required"
		} else if field.fallback != nil {
			value, _ := field.defaultValue() // checked when declared
			fallback = "`" + string(value) + "`"
		}
		meaning := field.help + field.doc
		if field.help != "" && field.doc != "" {
			meaning = strings.TrimSuffix(field.help, ".") + ". " + field.doc
		}
		path := prefix + field.name
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n",
			path, tableCell.Replace(field.expectation()), tableCell.Replace(fallback), tableCell.Replace(meaning))
		if field.kind == kindArray {
			path += "[]"
		}
		field.leaf().writeRows(page, path+".")
	}
}
