package cart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// project writes files, and symbolic links for contents that start with "->", into a new folder.
func project(t *testing.T, files memory) (root string) {
	t.Helper()
	root = t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(text, "->"); !isLink {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if err := os.Symlink(filepath.Join(root, target), path); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	return root
}

func readFrom(root, cart string) (*Cart, error) {
	path := filepath.Join(root, cart)
	return Read(Disk(path), path)
}

// Every secret here is made up, and has the word "hush" in it.
const (
	recovery   = "hush-1111\nhush-2222\n"
	privateKey = "-----BEGIN PRIVATE KEY-----\nMIGThush+AgEA/MBMG\nByqGSM49==\n-----END PRIVATE KEY-----\n"
	library    = "function lerp(a,b,t) return a+(b-a)*t end\n"
)

func TestSecretsReachNeitherTheCartNorAnError(t *testing.T) {
	const game = "home/games/stranger/"
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"../codes.txt":              {recovery, errOutside},
		"../code.txt":               {library + "--hush", errOutside},
		"../x.evaluation":           {"a='hush'", errOutside},
		"../key.p8":                 {privateKey, errNotLua},
		"../key.p8.png":             {privateKey, errNotLua},
		"../key.p8.rom":             {privateKey, errNotLua},
		"../notes.lua":              {recovery, errNotLua},
		"../env.lua":                {"A=hush", errSettings},
		"../config.lua":             {library + `db={password="hush1234"}`, errSettings},
		"../config.p8":              {"return {['api_key']='hush1234'}", errSettings},
		"../../../etc/chat.lua":     {"admins={'hush'}", errNoFunction},
		"../../.config/ed/init.lua": {library + "--hush", errHidden},
		".env":                      {"A=hush", errHidden},
		".git/config.lua":           {"a='hush'", errHidden},
		"prod.env":                  {"A=hush", errSettings},
		"app.ini":                   {"a='hush'", errNoFunction},
		"id_ed25519":                {privateKey, errNotLua},
		"AuthKey.p8":                {privateKey, errNotLua},
		"codes.txt":                 {recovery, errNotLua},
		"env.txt":                   {"n=1\r\nuser=hush\r\n", errSettings},
		"caps.txt":                  {`DB_URL="hush"`, errSettings},
		"bank.txt":                  {"pin=1234 \n--hush", errSettings},
		"photo.png":                 {pngSignature + "hush", errNotLua},
	} {
		for _, code := range []string{"#include " + name, "#include link.lua", "#include open.lua\n#include " + name + "\n#include close.lua"} {
			path := filepath.Join(game, name)
			root := project(t, memory{
				path: c.text, game + "link.lua": "->" + path, game + "a.p8": withCode(code),
				game + "open.lua": "s=[[", game + "close.lua": "]] printh(s)",
			})
			cart, err := readFrom(root, game+"a.p8")
			if strings.Contains(string(cart.Code), "hush") || err != nil && strings.Contains(err.Error(), "hush") {
				t.Errorf("%q: got %q and %v", code, cart.Code, err)
			}
			files := Disk(filepath.Join(root, game, "a.p8"))
			for _, by := range []string{name, "link.lua"} {
				if data, err := files.ReadFile(filepath.Join(root, game, by)); data != nil || !errors.Is(err, c.want) {
					t.Errorf("%s, as %s: got %q and %v, want %v", name, by, data, err, c.want)
				}
			}
		}
	}
}

func TestAGamesOwnFilesAreRead(t *testing.T) {
	const game = ".lexaloffle/carts/games/mine/"
	for name, text := range map[string]string{
		"half.lua":                    "if x then password='sesame1' -- ok",
		"src/deep/a.LUA":              "A=b -- ok",
		"level.txt":                   "level='0102' -- ok\nsize=16\nlast=size\nkey=4\nmask=0xff\nwrap=true",
		"code.txt":                    library + "-- ok",
		"code.inc":                    library + "-- ok",
		"bare.p8":                     "x=1 -- ok",
		"backup.p8.old":               withCode("-- ok"),
		"../lib/util.lua":             "#include more.lua\n" + library + "-- ok",
		"../../lib/levels.p8l":        "levels={\n'a',\nnext=other\n}\ntitle='hi' -- ok",
		"../../../elsewhere/util.lua": library + "-- ok",
		"../other/tools.p8":           withCode("broken( -- ok"),
		"../other/tools.p8.png":       pictureOf(t, []byte("-- ok")),
	} {
		root := project(t, memory{filepath.Join(game, name): text, game + "../lib/more.lua": "", game + "a.p8": withCode("#include " + name)})
		if cart, err := readFrom(root, game+"a.p8"); err != nil || !strings.Contains(string(cart.Code), "-- ok") {
			t.Errorf("%s: got %q and %v", name, cart.Code, err)
		}
	}
}

func TestNoFileIsPastedIntoAnothersString(t *testing.T) {
	cart := mustRead(t, memory{
		"a.p8": withCode("#include open.lua\n#include b.lua\n]]"), "open.lua": "s=[[", "b.lua": "pasted",
	}, "a.p8")
	if want := "s=[[\n#include b.lua\n]]\n"; string(cart.Code) != want {
		t.Errorf("got %q, want %q", cart.Code, want)
	}
}

func TestACartAmongDownloadsDoesNotOwnThem(t *testing.T) {
	root := project(t, memory{"Downloads/a.p8": "", "Downloads/own.lua": "A=b", "Downloads/work/env.lua": "A=hush", "Downloads/src/lib.lua": library})
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	checkReads(t, root, "Downloads/a.p8", map[string]error{"Downloads/own.lua": nil, "Downloads/src/lib.lua": nil, "Downloads/work/env.lua": errSettings})
}

func checkReads(t *testing.T, root, cart string, wants map[string]error) {
	t.Helper()
	files := Disk(filepath.Join(root, cart))
	for name, want := range wants {
		if data, err := files.ReadFile(filepath.Join(root, name)); !errors.Is(err, want) || (len(data) > 0) != (want == nil) {
			t.Errorf("%s: got %d bytes and %v, want %v", name, len(data), err, want)
		}
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	full := strings.Repeat("-", MaxFileSize)
	root := project(t, memory{"game/a.p8": "", "game/full.lua": full, "game/over.lua": full + "-", "game/sub/b.lua": ""})
	checkReads(t, root, "game/a.p8", map[string]error{
		"game/full.lua": nil, "game/over.lua": errTooLarge, "game/sub": errFolder,
		"game/gone": fs.ErrNotExist, "gone.lua": fs.ErrNotExist, "game/full.lua/a.p8": fs.ErrNotExist,
		"gone.env": errOutside, "game/.gone": errHidden, // as if they were there
	})
}

func TestACartReachedThroughALink(t *testing.T) {
	root := project(t, memory{
		"work/game/a.p8": withCode("#include half.lua\nend\n#include ../lib/util.lua"), "work/game/half.lua": "do", "work/lib/util.lua": "x=1",
		"work/game/level.p8": withCode("level"), "work/game/b.p8": withCode("#include beside.lua"),
		"carts/a.p8": "->work/game/a.p8", "carts/half.lua": "another game's", "carts/folder": "->work/game",
		"carts/b.p8": "->work/game/b.p8", "carts/beside.lua": "do",
	})
	for name, want := range map[string]string{"carts/a.p8": "do\nend\nx=1\n", "carts/folder/a.p8": "do\nend\nx=1\n", "carts/b.p8": "do\n"} {
		path := filepath.Join(root, name)
		if cart := mustRead(t, Disk(path), path); string(cart.Code) != want {
			t.Errorf("%s: got %q, want %q", name, cart.Code, want)
		}
		if _, err := Find(Disk(path), filepath.Dir(path), "level"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLetterCase(t *testing.T) {
	root := project(t, memory{"a.p8": "", "Src/Player.lua": "x=1", "Twin.lua": "1", "TWIN.lua": "2", ".Env.lua": "1"})
	checkReads(t, root, "a.p8", map[string]error{"src/player.lua": nil, "SRC/PLAYER.LUA": nil, "Twin.lua": nil, ".env.lua": errHidden})
	if _, err := os.Stat(filepath.Join(root, "twin.lua")); err != nil { // case counts on this file system
		checkReads(t, root, "a.p8", map[string]error{"twin.lua": errCase})
	}
}

func TestACartReadsNoCartOfAnotherProject(t *testing.T) {
	files := memory{}
	for _, name := range []string{
		"Downloads/a.p8", "Downloads/mine/b.p8", "code/clone/src/a.p8", "code/clone/lib/b.p8", "code/clone/vendor/b.p8", "code/mine/b.p8",
		"code/zip/a.p8", "code/loose/b.p8", "pico-8/carts/clone/a.p8", "pico-8/carts/lib/b.p8",
		".git", "code/clone/.git", "code/clone/vendor/.git", "code/mine/.git", "pico-8/carts/lib/.git",
	} {
		files[name] = withCode("x=1")
	}
	files["code/clone/src/link.p8"] = "->code/mine/b.p8"
	root := project(t, files)
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	checkReads(t, root, "Downloads/a.p8", map[string]error{"Downloads/mine/b.p8": errOtherProject, "code/loose/b.p8": errOtherProject})
	checkReads(t, root, "code/clone/src/a.p8", map[string]error{
		"code/clone/lib/b.p8": nil, "code/clone/vendor/b.p8": nil,
		"code/mine/b.p8": errOtherProject, "code/loose/b.p8": errOtherProject, "code/clone/src/link.p8": errOtherProject,
	})
	checkReads(t, root, "code/zip/a.p8", map[string]error{"code/loose/b.p8": nil, "code/mine/b.p8": errOtherProject, "Downloads/a.p8": errOtherProject})
	checkReads(t, root, "pico-8/carts/clone/a.p8", map[string]error{"pico-8/carts/lib/b.p8": nil})
}
