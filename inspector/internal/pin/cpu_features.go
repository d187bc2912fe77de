//go:build !js

package pin

import (
	"errors"
	"strings"

	"golang.org/x/sys/cpu"
)

// CPUFeatures is the maths library's choice of code for the processor.
var CPUFeatures = &Class{
	Name:          "cpu-features",
	Cure:          "Use sin, exp, pow and their kin from a library that you ship and that gives the same bits everywhere, or fixed point.",
	ByEnvironment: true,
	when:          func(Level) string { return "the maths library does without FMA and AVX2, as on an older processor" },
	unavailable: func() error {
		if !cpu.X86.HasFMA {
			return errors.New("this is not an x86 processor with FMA, which is what is turned off")
		}
		return needsGlibc()
	},
	apply: func(w *World, level Level) {
		// Before version 2.33, glibc had the longer names.
		glibc, golang := "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2,-FMA_Usable,-FMA4_Usable,-AVX2_Usable", "cpu.fma=off,cpu.avx2=off"
		if level == Pinned {
			// The processor is as it is. Empty items of the same length keep everything else in its place.
			glibc, golang = strings.Repeat(":", len(glibc)), strings.Repeat(",", len(golang))
		}
		w.extend(tunables, ":", glibc)
		w.extend("GODEBUG", ",", golang)
	},
}
