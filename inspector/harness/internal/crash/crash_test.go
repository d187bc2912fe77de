package crash

import "testing"

func TestTheMessageAndTheSiteAreFoundInEachRuntimesWords(t *testing.T) {
	for stderr, want := range map[string][2]string{
		"loading\n": {"", ""},
		"panic: no ship [recovered]\n\ngoroutine 1 [running]:\nruntime.gopanic({0x1})\n\t/go/panic.go:1\nexample.com/game/world.(*World).Step(0xc0, {0x1})\n\t/src/world.go:9 +0x1d\n": {"panic: no ship [recovered]", "world.(*World).Step"},
		"game: game.c:9: step: Assertion `hp > 0' failed.\n":                                                                                                                                  {"Assertion `hp > 0' failed", ""},
		"terminate called after throwing an instance of 'std::out_of_range'\n  what():  at: 3\n":                                                                                              {"what():  at: 3", ""},
		"game.js:3\n  throw new Error(x);\n\nTypeError: x is null\n    at fire (game.js:3:9)\n    at step (game.js:7:1)\n":                                                                    {"TypeError: x is null", "fire"},
		"Traceback (most recent call last):\r\n  File \"g.py\", line 9, in <module>\r\n    step()\r\n  File \"g.py\", line 4, in step\r\n    a[3]\r\nIndexError: list index out of range\r\n": {"IndexError: list index out of range", "step"},
		"Unhandled Exception:\nSystem.ArgumentException: twice\n  at System.Collections.Generic.Dictionary`2.Add (K k)\n  at Game.Spawn (System.Int32 n) [0x00000]\n":                         {"System.ArgumentException: twice", "Game.Spawn"},
		"==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n    #0 0x55 in fire game.c:4\n":                                                                                    {"AddressSanitizer: heap-use-after-free", "fire"},
	} {
		if got := [2]string{Message(stderr), Site(stderr)}; got != want {
			t.Errorf("%q gives %q", stderr, got)
		}
	}
}
