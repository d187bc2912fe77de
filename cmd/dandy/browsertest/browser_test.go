package browsertest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// One browser serves all tests; each tab has a context of its own.
var chromium struct {
	launcher *launcher.Launcher
	browser  *rod.Browser
}

func findChromium() string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "chrome"}
	if name := os.Getenv("DANDY_CHROMIUM"); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func needChromium(t testing.TB) {
	t.Helper()
	if findChromium() != "" {
		return
	}
	const advice = "Chromium was not found: install it (on Debian, apt-get install chromium) or set DANDY_CHROMIUM to its path"
	if os.Getenv("CI") == "true" {
		t.Fatal(advice)
	}
	t.Skip(advice)
}

func browser(t testing.TB) *rod.Browser {
	t.Helper()
	needChromium(t)
	if chromium.browser != nil {
		return chromium.browser
	}
	l := launcher.New().Bin(findChromium()).NoSandbox(os.Geteuid() == 0).
		Set("disable-background-networking").Set("disable-component-update").Set("no-pings").
		Set("enable-unsafe-swiftshader").Set("mute-audio").
		// Test machines have no GPU. WebGL must emulate one, but pages and 2D canvases are quicker without.
		Set("disable-accelerated-2d-canvas").Set("disable-gpu-rasterization").
		// Whatever a page or the browser asks for, nothing leaves this machine.
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
	url, err := l.Launch()
	if err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	chromium.launcher = l
	b := rod.New().ControlURL(url).NoDefaultDevice()
	if err := b.Connect(); err != nil {
		t.Fatalf("connecting to Chromium: %v", err)
	}
	chromium.browser = b
	return b
}

func closeBrowser() {
	if chromium.launcher == nil {
		return
	}
	if chromium.browser == nil || chromium.browser.Close() != nil {
		chromium.launcher.Kill()
	}
	chromium.launcher.Cleanup()
}
