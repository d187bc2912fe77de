package browsertest

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/ysmood/gson"
)

// patience is how long a condition may take; it is generous because test machines are busy.
const patience = 90 * time.Second

// A tab is a page in a browser context of its own, as another person's would be. Its test fails
// on any console error, uncaught exception, alert or request to a third party.
type tab struct {
	t       testing.TB
	context *rod.Browser
	page    *rod.Page

	mu        sync.Mutex
	host      string
	problems  []string
	tolerated []string
}

// open shows a page at 1280×720. The address is whole, or relative to the site: "inspect.html#…".
func open(t testing.TB, address string) *tab {
	t.Helper()
	b := newTab(t)
	b.visit(address)
	return b
}

// newTab is a blank tab, for tests that prepare something before they visit a page.
func newTab(t testing.TB) *tab {
	t.Helper()
	b := &tab{t: t}
	var err error
	b.context, err = browser(t).Incognito()
	b.check(err)
	b.page, err = b.context.Page(proto.TargetCreateTarget{})
	b.check(err)
	b.check(proto.BrowserGrantPermissions{
		BrowserContextID: b.context.BrowserContextID,
		Permissions: []proto.BrowserPermissionType{
			proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
		},
	}.Call(b.context))
	b.check(proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(b.page))
	b.resize(1280, 720)

	watching, stop := context.WithCancel(context.Background())
	go b.watch(watching)()
	t.Cleanup(func() {
		if t.Failed() {
			b.shot("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
		stop()
		_ = b.context.Close() // the browser goes at the end in any case
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, problem := range b.problems {
			if !slices.ContainsFunc(b.tolerated, func(s string) bool { return strings.Contains(problem, s) }) {
				t.Error(problem)
			}
		}
	})
	return b
}

func (b *tab) watch(ctx context.Context) (wait func()) {
	report := func(problem string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.problems = append(b.problems, problem)
	}
	request := func(address string) {
		b.mu.Lock()
		host := b.host
		b.mu.Unlock()
		if u, err := url.Parse(address); err == nil && u.Host != "" && u.Host != host {
			report("third-party request: " + address)
		}
	}
	return b.page.Context(ctx).EachEvent(
		func(e *proto.RuntimeConsoleAPICalled) {
			if e.Type == proto.RuntimeConsoleAPICalledTypeError || e.Type == proto.RuntimeConsoleAPICalledTypeAssert {
				text := "console error:"
				for _, arg := range e.Args {
					text += " " + arg.Value.String() + arg.Description
				}
				report(text)
			}
		},
		func(e *proto.RuntimeExceptionThrown) {
			text := "uncaught: " + e.ExceptionDetails.Text
			if thrown := e.ExceptionDetails.Exception; thrown != nil {
				text += " " + thrown.Description
			}
			report(text)
		},
		// Failed requests, policy violations and the workers' consoles arrive here.
		func(e *proto.LogEntryAdded) {
			if e.Entry.Level == proto.LogLogEntryLevelError {
				report("console error: " + e.Entry.Text + " " + e.Entry.URL)
			}
		},
		func(e *proto.PageJavascriptDialogOpening) {
			report("dialog: " + e.Message)
			_ = proto.PageHandleJavaScriptDialog{}.Call(b.page) // the test has failed already
		},
		func(e *proto.NetworkRequestWillBeSent) { request(e.Request.URL) },
		func(e *proto.NetworkWebSocketCreated) { request(e.URL) },
	)
}

// tolerate lets pass the console errors that contain a text, such as those of a server stopped on purpose.
func (b *tab) tolerate(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tolerated = append(b.tolerated, text)
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) visit(address string) {
	b.t.Helper()
	if !strings.Contains(strings.SplitN(address, "#", 2)[0], "://") {
		address = siteURL + address
	}
	u, err := url.Parse(strings.SplitN(address, "#", 2)[0])
	b.check(err)
	b.mu.Lock()
	b.host = u.Host
	b.mu.Unlock()
	b.check(b.page.Timeout(patience).Navigate(address))
	b.wait(`document.readyState === "complete" && location.host !== ""`)
}

// back presses the browser's Back button. It and reload ask the browser, not the page: a script that
// leaves its page can lose its answer, which is an error. rod's NavigateBack and Reload are such scripts.
func (b *tab) back() {
	b.t.Helper()
	page := b.page.Timeout(patience)
	history, err := page.GetNavigationHistory()
	b.check(err)
	b.check(proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}.Call(page))
}

// reload returns once the page has been replaced by a fresh one.
func (b *tab) reload() {
	b.t.Helper()
	b.eval(`window.stale = true`)
	b.check(proto.PageReload{}.Call(b.page.Timeout(patience)))
	b.wait(`!window.stale`)
}

func (b *tab) resize(width, height int) {
	b.t.Helper()
	b.check(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

// scheme sets the system's colours to "light" or "dark".
func (b *tab) scheme(name string) {
	b.t.Helper()
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: name}}
	b.check(proto.EmulationSetEmulatedMedia{Features: features}.Call(b.page))
}

// eval gives the value of a JavaScript expression, which may use await and args[i].
func (b *tab) eval(expression string, args ...any) gson.JSON {
	b.t.Helper()
	value, err := b.try(expression, args...)
	b.check(err)
	return value
}

func (b *tab) try(expression string, args ...any) (gson.JSON, error) {
	result, err := b.page.Timeout(patience).Eval("async (...args) => ("+expression+")", args...)
	if err != nil {
		return gson.JSON{}, err
	}
	return result.Value, nil
}

// until polls an expression, through navigations too, and reports whether it became true.
func (b *tab) until(expression string, args ...any) bool {
	// It asks less often as time passes, since asking takes the processor from what it waits for.
	for began := time.Now(); time.Since(began) < patience; time.Sleep(min(10*time.Millisecond+time.Since(began)/10, time.Second/2)) {
		if value, err := b.try("!!("+expression+")", args...); err == nil && value.Bool() {
			return true
		}
	}
	return false
}

// wait returns once a JavaScript expression is true.
func (b *tab) wait(expression string, args ...any) {
	b.t.Helper()
	if !b.until(expression, args...) {
		b.t.Fatalf("never true: %s %v", expression, args)
	}
}

// text is what the elements that match a selector say, a line each.
func (b *tab) text(selector string) string {
	b.t.Helper()
	return b.eval(`[...document.querySelectorAll(args[0])].map((e) => e.textContent).join("\n")`, selector).Str()
}

// waitText returns once a visible element that matches the selector contains the text.
func (b *tab) waitText(selector, text string) {
	b.t.Helper()
	if !b.until(`[...document.querySelectorAll(args[0])].some((e) => e.checkVisibility() && e.textContent.includes(args[1]))`, selector, text) {
		b.t.Fatalf("%s never said %q; it says %q", selector, text, b.text(selector))
	}
}

// waitView returns once the URL's fragment has the key at that value; "" stands for absent.
func (b *tab) waitView(key, value string) {
	b.t.Helper()
	if !b.until(`(new URLSearchParams(location.hash.slice(1)).get(args[0]) ?? "") === args[1]`, key, value) {
		b.t.Fatalf("%s never became %q in %s", key, value, b.eval("location.hash").Str())
	}
}

// click clicks with the mouse on the first element that matches.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.clickText(selector, "")
}

// clickText clicks on the first visible, enabled element that matches and contains the text.
func (b *tab) clickText(selector, text string) {
	b.t.Helper()
	const find = `[...document.querySelectorAll(args[0])].find((e) => e.checkVisibility() && !e.disabled && e.textContent.includes(args[1]))`
	b.wait(find, selector, text)
	at := b.eval(`((e) => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect().toJSON()))(`+find+`)`, selector, text)
	b.clickAt(at.Get("x").Num()+at.Get("width").Num()/2, at.Get("y").Num()+at.Get("height").Num()/2)
}

func (b *tab) clickAt(x, y float64) {
	b.t.Helper()
	b.check(b.page.Mouse.MoveTo(proto.Point{X: x, Y: y}))
	b.check(b.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// press types keys one after another: b.press(input.ArrowRight, 'n').
func (b *tab) press(keys ...input.Key) {
	b.t.Helper()
	b.check(b.page.Keyboard.Type(keys...))
}

// fill replaces the text of a field.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.eval(`document.activeElement.select()`)
	b.check(b.page.InsertText(text))
}

// drop drags real files or folders from the desktop onto the middle of the page.
func (b *tab) drop(paths ...string) {
	b.t.Helper()
	b.dropAt(b.eval("innerWidth").Num()/2, b.eval("innerHeight").Num()/2, paths...)
}

func (b *tab) dropAt(x, y float64, paths ...string) {
	b.t.Helper()
	data := &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		b.check(proto.InputDispatchDragEvent{Type: step, X: x, Y: y, Data: data}.Call(b.page))
	}
}

func (b *tab) clipboard() string {
	b.t.Helper()
	return b.eval("navigator.clipboard.readText()").Str()
}

// download does something that saves a file, and returns the file's path.
func (b *tab) download(action func()) string {
	b.t.Helper()
	folder := b.t.TempDir()
	wait := b.context.Timeout(patience).WaitDownload(folder)
	action()
	saved := wait()
	if saved == nil {
		b.t.Fatal("nothing was saved")
		return ""
	}
	path := filepath.Join(folder, saved.SuggestedFilename)
	b.check(os.Rename(filepath.Join(folder, saved.GUID), path))
	return path
}

// shot saves a screenshot in DANDY_SHOTS, if that is set.
func (b *tab) shot(name string) {
	b.t.Helper()
	folder := os.Getenv("DANDY_SHOTS")
	if folder == "" {
		return
	}
	png, err := b.page.Timeout(patience).Screenshot(false, nil)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), png, 0o600)
	}
	if err != nil {
		b.t.Errorf("screenshot %s: %v", name, err)
	}
}

// checkTool is the path of a file among the packages that only checks use.
func checkTool(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(repo, ".ci", "node_modules", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("%s is missing: run npm ci in .ci", name)
	}
	return path
}

// audit fails the test on anything that axe-core calls serious or critical, under the given rules or else all.
func (b *tab) audit(rules ...string) {
	b.t.Helper()
	if !b.eval(`"axe" in window`).Bool() {
		source, err := os.ReadFile(checkTool(b.t, "axe-core/axe.min.js"))
		b.check(err)
		_, err = proto.RuntimeEvaluate{Expression: string(source)}.Call(b.page)
		b.check(err)
	}
	found := b.eval(`(await axe.run({resultTypes: ["violations"], preload: false, ...(args[0] && {runOnly: args[0]})})).violations
		.filter((v) => v.impact === "serious" || v.impact === "critical")
		.map((v) => ({rule: v.id, at: v.nodes.slice(0, 4).map((n) => n.target + ": " + n.failureSummary)}))`, rules)
	if len(found.Arr()) > 0 {
		text, _ := json.MarshalIndent(found, "", "  ")
		b.t.Errorf("axe-core found: %s", text)
	}
}
