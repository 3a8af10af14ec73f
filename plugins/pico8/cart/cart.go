package cart

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// ROMSize is the size of a cart's data: sprites, map, flags, music and sfx.
const ROMSize = 0x4300

// Cart is a cartridge that is ready to run.
type Cart struct {
	Path    string // the file that was read
	Version int    // of the file format; 0 when the file does not say
	ROM     [ROMSize]byte
	Code    []byte // P8SCII, with includes expanded; every line ends in \n

	spans []span
	file  []byte
}

// ErrNetwork is matched by the error for a cart that only the BBS has.
var ErrNetwork = errors.New("carts on the BBS need the network")

// Read reads the cart at path and the files that it includes.
//
// The error for a missing cart matches [fs.ErrNotExist]. A bad or missing
// include gives an [*Error] instead, together with the cart's ROM and no code.
func Read(files Files, path string) (*Cart, error) {
	file, err := readCartFile(files, path)
	if err != nil {
		return nil, err
	}
	return file.link(files)
}

// Find is [Read] for a name that a cart in fromDir gave to load or reload.
func Find(files Files, fromDir, name string) (*Cart, error) {
	file, err := findCartFile(files, fromDir, name)
	if err != nil {
		return nil, err
	}
	return file.link(files)
}

// FindROM is [Find] for the data alone: it reads no included file.
func FindROM(files Files, fromDir, name string) (*[ROMSize]byte, error) {
	file, err := findCartFile(files, fromDir, name)
	if err != nil {
		return nil, err
	}
	return &file.rom, nil
}

// cartFile is one file's contents, before includes.
type cartFile struct {
	path    string
	data    []byte
	version int
	rom     [ROMSize]byte
	code    source
}

func findCartFile(files Files, fromDir, name string) (*cartFile, error) {
	if strings.HasPrefix(name, "#") {
		return nil, fmt.Errorf("cart %q: %w; download it and load it by its file name", name, ErrNetwork)
	}
	base := resolve(fromDir, name)
	for _, suffix := range suffixesFor(name) {
		file, err := readCartFile(files, base+suffix)
		if !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, fmt.Errorf("cart %q: %w as .p8 or .p8.png in %s", name, fs.ErrNotExist, fromDir)
}

// suffixesFor lists the endings to try on a cart's name, best first.
func suffixesFor(name string) []string {
	switch extension(name) {
	case ".p8":
		return []string{"", ".png", ".PNG"}
	case ".p8.png", ".p8.rom", ".png", ".rom", ".lua":
		return []string{""}
	}
	return []string{".p8", ".p8.png", ".P8", ".P8.PNG"}
}

// resolve returns the path of a name that a cart in dir wrote, with either kind of slash.
func resolve(dir, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// extension returns a path's extension in lower case. ".p8.png" and ".p8.rom" count as one.
func extension(path string) string {
	path = strings.ToLower(path)
	for _, double := range [...]string{".p8.png", ".p8.rom"} {
		if strings.HasSuffix(path, double) {
			return double
		}
	}
	return filepath.Ext(path)
}

func readCartFile(files Files, path string) (*cartFile, error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := decode(path, wholeROM(path, data))
	if errors.Is(err, errNoCart) && extension(path) == ".lua" {
		file, err = decodeLua(path, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// wholeROM fills a short .p8.rom file with zeros. One that fits in the code's area is code alone.
func wholeROM(path string, data []byte) []byte {
	if !strings.HasSuffix(extension(path), ".rom") || len(data) == 0 || len(data) >= imageSize || bytes.HasPrefix(data, []byte(pngSignature)) {
		return data
	}
	image := make([]byte, imageSize)
	if len(data) <= MaxCompressed {
		copy(image[ROMSize:], data)
	} else {
		copy(image, data)
	}
	return image
}

// decodeLua reads a file that is only code.
func decodeLua(path string, data []byte) (*cartFile, error) {
	text, err := decodeText(data)
	return &cartFile{path: path, rom: blankROM(), code: source{text: text, firstLine: 1}}, err
}

// decode tells a picture from text by content, because people name pictures .p8 too.
func decode(path string, data []byte) (file *cartFile, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		file, err = decodePNG(data)
	case strings.HasSuffix(extension(path), ".rom"):
		file, err = decodeImage(data)
	default:
		file, err = decodeP8(data)
	}
	if err != nil {
		return nil, err
	}
	file.path, file.data = path, data
	return file, nil
}
