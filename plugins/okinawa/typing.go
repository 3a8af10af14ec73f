package okinawa

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
)

// typedLine is what a person has typed since their last Enter. The engine has keys for few characters, so the
// line in its console may be another command than the one that they meant.
type typedLine struct {
	characters []typedCharacter
	// isInConsole means that they opened the console. The engine does not say whether that is open.
	isInConsole bool
}

type typedCharacter struct {
	meant rune
	// hasArrived is true of a capital too, which arrives small.
	hasArrived bool
}

// note follows a key that has been tapped, or that the app has refused.
func (l *typedLine) note(key string, hasArrived bool) {
	switch character, isOne := oneCharacter(key); {
	case key == "grave":
		*l = typedLine{isInConsole: !l.isInConsole}
	case key == "escape":
		*l = typedLine{}
	case key == "enter":
		l.characters = nil
	case key == "backspace" && len(l.characters) > 0:
		l.characters = l.characters[:len(l.characters)-1]
	case key == "space":
		l.characters = append(l.characters, typedCharacter{' ', hasArrived})
	case isOne:
		l.characters = append(l.characters, typedCharacter{character, hasArrived})
	}
}

// texts returns the line as it was meant, as it arrived, and the characters that did not.
func (l *typedLine) texts() (meant, arrived, lost string) {
	for _, c := range l.characters {
		if meant += string(c.meant); c.hasArrived {
			arrived += string(unicode.ToLower(c.meant))
		} else {
			lost += string(c.meant)
		}
	}
	return meant, arrived, lost
}

func oneCharacter(key string) (character rune, isOne bool) {
	character, size := utf8.DecodeRuneInString(key)
	return character, size > 0 && size == len(key)
}

// strike passes on a key that has gone down, and reports whether it is one to repeat.
func (p *person) strike(ctx context.Context, key string) (repeats bool) {
	if character, isOne := oneCharacter(key); isOne && p.library && !unicode.IsDigit(character) && (character < 'a' || character > 'z') {
		if r, err := p.ask(ctx, wire.TypeTool, wire.TypeArgs{Character: key}, 0); err == nil { // otherwise it is an older build
			var typed wire.Typed
			_ = json.Unmarshal(r.object, &typed) // at worst it does not repeat
			p.note("keys", nil)
			return typed.IsKey
		}
	}
	if last := len(p.line.characters) - 1; key == "backspace" && last >= 0 && !p.line.characters[last].hasArrived {
		p.line.note(key, true)
		return false
	}
	if key == "enter" && p.enterInstead(ctx) {
		return false
	}
	err := p.tap(ctx, tapMS, key)
	p.line.note(key, err == nil)
	if _, isOne := oneCharacter(key); err != nil && isOne && p.line.isInConsole && outageOf(err) == "" {
		err = fmt.Errorf("the app has no key for %s, so its console leaves that out; Enter still runs the line as you typed it", key)
	}
	p.note("keys", err)
	return err == nil
}

// enterInstead sees to an Enter that could run another line than the person typed, and reports whether it was one.
func (p *person) enterInstead(ctx context.Context) bool {
	meant, arrived, lost := p.line.texts()
	switch {
	case meant != arrived && p.line.isInConsole:
		var err error
		for i := 0; i < utf8.RuneCountInString(arrived) && err == nil; i++ {
			err = p.tap(ctx, tapMS, "backspace")
		}
		if err == nil {
			_, err = p.console(ctx, wire.ConsoleArgs{Line: meant})
		}
		p.note("keys", err)
	case lost != "":
		p.events().ShowLog(fmt.Sprintf("Enter was held back, as the app has no keys for %.40s in what you typed. Press it again to send it.", lost))
	default:
		return false
	}
	p.line.characters = nil
	return true
}

func (p *person) tap(ctx context.Context, ms int, keys ...string) error {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = strings.ToLower(key)
	}
	_, err := p.pressKeys(ctx, wire.PressKeysArgs{Keys: names, Hold: wire.Hold{DurationMS: ms}})
	return err
}
