package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/playhead-dev/playhead/sdk/child"
)

var (
	// quietFlags leave out all that a browser does of its own accord.
	quietFlags = []string{
		"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-extensions",
		"--disable-component-extensions-with-background-pages", "--disable-breakpad", "--disable-crash-reporter", "--disable-field-trial-config",
		"--metrics-recording-only", "--password-store=basic", "--use-mock-keychain", "--mute-audio", "--block-new-web-contents", "--deny-permission-prompts",
		"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--disable-back-forward-cache",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding,HttpsUpgrades,RenderDocument," +
			"SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI," +
			"DeferRendererTasksAfterInput,LocalNetworkAccessChecks",
	}
	// offlineFlags close the ways out that the protocol cannot intercept, such as sockets and prefetching.
	offlineFlags = []string{
		"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
	// exactFlags make the pixels depend on the page alone, and come as soon as they are drawn.
	exactFlags = []string{
		"--disable-gpu-rasterization", "--disable-accelerated-2d-canvas", "--disable-gpu-compositing", "--disable-partial-raster",
		"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog",
		"--disable-threaded-animation", "--disable-threaded-scrolling", "--disable-smooth-scrolling", "--disable-checker-imaging",
		"--disable-image-animation-resync", "--disable-new-content-rendering-timeout",
		"--disable-frame-rate-limit", "--allow-pre-commit-input",
		"--force-color-profile=srgb", "--force-device-scale-factor=1", "--disable-lcd-text", "--hide-scrollbars", "--lang=en-US",
		"--blink-settings=imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	}
)

// Browser is a running browser. As a [Session] it is the browser's own target.
type Browser struct {
	*Session
	// Product is its name and version.
	Product string
	close   func()
}

// Start runs the browser at a path.
func Start(ctx context.Context, program string) (*Browser, error) {
	folder, err := child.NewFolder("web")
	if err != nil {
		return nil, err
	}
	theirInput, commands, inputErr := os.Pipe()
	answers, theirOutput, outputErr := os.Pipe()
	cmd := exec.Command(program, arguments(folder.Path)...)
	var output child.Tail
	cmd.Stdout, cmd.Stderr = &output, &output
	// Crash reports, caches and the lock's socket would otherwise be left outside the profile.
	cmd.Env = append(cmd.Environ(), "TMPDIR="+folder.Path, "CHROME_CONFIG_HOME="+folder.Path, "BREAKPAD_DUMP_LOCATION="+folder.Path)
	if err = errors.Join(inputErr, outputErr); err == nil {
		givePipes(cmd, theirInput, theirOutput)
		_, err = folder.Start(cmd)
	}
	_, _ = theirInput.Close(), theirOutput.Close()
	b := &Browser{Session: connect(commands, answers), close: sync.OnceFunc(func() {
		_, _ = commands.Close(), answers.Close()
		folder.Remove()
	})}
	if err == nil {
		var version struct{ Product string }
		err = b.Call(ctx, "Browser.getVersion", nil, &version)
		b.Product = version.Product
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("the browser (%s) did not start: %w%s", program, err, complaint(output.String()))
	}
	return b, nil
}

func arguments(folder string) []string {
	all := slices.Concat(quietFlags, offlineFlags, exactFlags, []string{"--user-data-dir=" + filepath.Join(folder, "profile")})
	if os.Geteuid() == 0 { // it refuses to start otherwise
		all = append(all, "--no-sandbox")
	}
	return all
}

// complaint returns the line of a browser's output that best explains its exit.
func complaint(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	line := lines[len(lines)-1]
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "FATAL") }); i >= 0 {
		line = lines[i]
	}
	if line == "" {
		return ""
	}
	return fmt.Sprintf(" (%.300s)", line)
}

// Close ends the browser and removes its profile.
func (b *Browser) Close() { b.close() }
