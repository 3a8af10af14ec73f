package godot

import (
	"regexp"
	"strings"
)

const (
	settingsFile = "project.godot"
	// overridesFile, where a project has one, is read after its settings.
	overridesFile = "override.cfg"
)

// settings is the text of a project.godot.
type settings string

var sectionHead = regexp.MustCompile(`(?m)^\[([\w/]+)\]\s*$`)

// section returns the lines under a heading, or with no name those above the first.
func (s settings) section(name string) string {
	text := string(s)
	if name != "" {
		_, text, _ = strings.Cut(text, "\n["+name+"]")
	}
	if next := sectionHead.FindStringIndex(text); next != nil {
		return text[:next[0]]
	}
	return text
}

// value returns the first line of a setting, without quotes.
func (s settings) value(section, key string) string {
	for line := range strings.Lines(s.section(section)) {
		if name, value, _ := strings.Cut(line, "="); strings.Trim(name, " \t\uFEFF") == key {
			return strings.Trim(value, " \t\r\n\"")
		}
	}
	return ""
}

// ourSettings follow a project's own, and so replace them.
const ourSettings = `
[application]
run/main_loop_type="PlayheadLoop"
run/disable_stdout=false
run/disable_stderr=false
run/frame_delay_msec=0
boot_splash/show_image=false
boot_splash/minimum_display_time=0
[accessibility]
general/accessibility_support=2
[debug]
file_logging/enable_file_logging.pc=false
settings/gdscript/always_track_local_variables=true
[display]
window/size/mode=0
window/size/no_focus=true
window/size/always_on_top=false
window/energy_saving/keep_screen_on=false
[navigation]
world/map_use_async_iterations=false
world/region_use_async_iterations=false
avoidance/thread_model/avoidance_use_multiple_threads=false
baking/thread_model/baking_use_multiple_threads=false
[physics]
2d/run_on_separate_thread=false
3d/run_on_separate_thread=false
[rendering]
driver/threads/thread_model=1
`

// inspectedSettings let the calls that are put around each statement pass in a project that is strict.
const inspectedSettings = "[debug]\ngdscript/warnings/enable=false\n"
