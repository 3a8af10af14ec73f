package console

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestPauseMenuIsDrawnAndWorkedAsOnPICO8(t *testing.T) {
	var tour []struct {
		Press, Screen string
		Log           []string
	}
	data, err := os.ReadFile("../../../testdata/faults/menu_tour.json")
	if err == nil {
		err = json.Unmarshal(data, &tour)
	}
	if err != nil {
		t.Fatal(err)
	}
	c, output := bootFault(t, "menu_tour")
	for i, genuine := range tour {
		output.log = []string{}
		press(c, genuine.Press)
		want(t, "log", output.log, genuine.Log)
		if checksum(c) != genuine.Screen {
			t.Errorf("the picture differs after press %d, %s", i, genuine.Press)
		}
	}
}

func TestMenuItems(t *testing.T) {
	c, output := bootFault(t, "menu_toggle_restart")
	press(c, "pause", "down", "x", "down", "x")
	want(t, "log", output.log, []string{"boot ", "cb 112 music: on", "boot again"})
	if _, err := c.Edit("_pausemenu[1].callback(32)"); err != nil || valueOf(t, c, "on", 0) != "true" {
		t.Errorf("evaluated code did not choose an item: %v", err)
	}

	_, output = bootFault(t, "menu_index_0_6")
	want(t, "log", output.log, []string{
		"ret ", "table ", "0 [nil] [nil] ", "1 one function ", "2 filtered function ", "3 a label that is much too long for it function ",
		"4 [nil] function ", "5 12 function ", "6 [nil] [nil] ", "23 31 104 96 ", "false false 0 ",
	})

	c, _ = bootCode(t, "menuitem(1,'a',function()\nnope() end) function _draw() end")
	press(c, "pause", "down", "x")
	wantFailure(t, c, "main.p8:5: attempt to call global 'nope'")
}

// The logs are PICO-8's, with a frame as n:time:buttons.
func TestWhatACartSeesOfTheMenu(t *testing.T) {
	const cart = `n=0 function _update() n+=1 printh(n..":"..flr(t()*30+.5)..":"..btn()) more() end function more() end `
	const item = `menuitem(1,"a",function(b) printh("cb:"..flr(t()*30+.5)..":"..b) return stay end) `
	for name, test := range map[string]struct{ code, presses, log string }{
		"continue":       {"", "pause down up x", "1:2:64 2:3:0 3:4:0"},
		"an item":        {item, "pause down x", "1:2:64 2:3:0 cb:3:112 3:4:0"},
		"left, then o":   {item, "pause down left o", "1:2:64 2:3:0 cb:3:1 cb:3:112 3:4:0"},
		"kept open":      {item + "stay=1", "pause down x up x", "1:2:64 2:3:0 cb:3:112 3:4:0 4:5:0"},
		"kept shut":      {"poke(0x5f30,1)", "pause pause down", "1:2:64 2:3:0 3:4:64"},
		"opened by cart": {`function more() if (n==1) extcmd"pause" ` + "\nend", "left x", "1:2:1 2:3:0 3:4:0"},
	} {
		c, output := bootCode(t, cart+test.code)
		press(c, strings.Fields(test.presses)...)
		want(t, name, strings.Join(output.log, " "), test.log)
	}
}

func TestTheMenuOpensOverALoopWithoutFlip(t *testing.T) {
	c, _ := bootFault(t, "noflip_hold")
	held := checksum(c)
	if press(c, "pause"); checksum(c) == held {
		t.Error("the menu did not open")
	}
	press(c, "x")
	want(t, "picture", checksum(c), held)
}
