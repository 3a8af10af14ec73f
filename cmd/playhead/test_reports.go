package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// How each kind of report begins.
const (
	junitStart = "<?xml"
	lcovStart  = "TN:"
)

// reportFile is a file for CI to read.
type reportFile struct {
	path   string
	start  string
	encode func([]outcome) []byte
}

// check refuses to replace a file of another kind, as "--junit tests/*" would.
func (r reportFile) check() error {
	info, err := os.Stat(r.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; give the path of a file for the report", r.path)
	case err != nil || !info.Mode().IsRegular() || info.Size() == 0:
		return err
	}
	file, err := os.Open(r.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(r.start)))); string(start) != r.start {
		return fmt.Errorf("%s exists and is no earlier report; give another path, or delete it first", r.path)
	}
	return nil
}

func (r reportFile) write(outcomes []outcome) error {
	if err := os.MkdirAll(filepath.Dir(r.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(r.path, r.encode(outcomes), 0o666)
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr"`
	Time    string      `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func encodeJUnit(outcomes []outcome) []byte {
	t, seconds := tallyOf(outcomes), 0.0
	suite := junitSuite{Name: "playhead", Tests: len(outcomes), Failures: t.failed, Errors: t.notRun}
	for _, o := range outcomes {
		path := filepath.ToSlash(o.path)
		one := junitCase{Name: path, Class: strings.TrimSuffix("playhead."+o.backend, "."), File: path, Time: fmt.Sprintf("%.3f", o.took.Seconds())}
		fault := &junitFault{Text: o.details()}
		if fault.Message, _, _ = strings.Cut(fault.Text, "\n"); o.problem != nil {
			one.Error = fault
		} else if o.failed() {
			one.Failure = fault
		}
		suite.Cases, seconds = append(suite.Cases, one), seconds+o.took.Seconds()
	}
	suite.Time = fmt.Sprintf("%.3f", seconds)
	text, _ := xml.MarshalIndent(struct { // plain data
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}

// encodeLCOV counts, for each line, the replays that reached it.
func encodeLCOV(outcomes []outcome) (text []byte) {
	counts := map[string]map[int]int{}
	for _, o := range outcomes {
		for path, lines := range o.coverage {
			if counts[path] == nil {
				counts[path] = map[int]int{}
			}
			for line, ran := range lines {
				if counts[path][line] += 0; ran {
					counts[path][line]++
				}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		text = fmt.Appendf(text, "%s\nSF:%s\n", lcovStart, filepath.ToSlash(fromHere(path)))
		hit := 0
		for _, line := range slices.Sorted(maps.Keys(counts[path])) {
			text = fmt.Appendf(text, "DA:%d,%d\n", line, counts[path][line])
			hit += min(counts[path][line], 1)
		}
		text = fmt.Appendf(text, "LF:%d\nLH:%d\nend_of_record\n", len(counts[path]), hit)
	}
	return text
}
