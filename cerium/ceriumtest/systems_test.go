package ceriumtest_test

import (
	"maps"
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

// runLengths packs chunks of a text into pairs of a count and a byte.
func runLengths(m *cerium.Manager, bug string) error {
	const chunks, size = 14, 32
	type packet struct {
		Length uint32
		Pairs  [76]byte
	}
	plain, packed, file := make([]byte, chunks*size), make([]packet, chunks), make([]byte, 2*chunks*size)
	for i, n := range numbers(len(plain), 10) {
		if plain[i] = byte('a' + n); i > 0 && int(n) > i/size%8 {
			plain[i] = plain[i-1]
		}
	}
	text, packets := cerium.Share(m, "text", plain), cerium.Share(m, "packets", packed)
	cerium.Share(m, "file", file)
	pack := m.Define(cerium.Kind{Name: "Pack", Run: func(c *cerium.Context) {
		in, out := cerium.Buffer[byte](c, 0).Read(), &cerium.Buffer[packet](c, 1).Write()[0]
		if out.Length = 0; bug != "leaves the tail" {
			clear(out.Pairs[:])
		}
		for i, b := range in {
			if i == 0 || b != in[i-1] {
				out.Pairs[out.Length], out.Pairs[out.Length+1], out.Length = 0, b, out.Length+2
			}
			out.Pairs[out.Length-2]++
		}
		c.Spend(spe.Cycles(60 * out.Length))
	}})
	var stream []byte
	for i := range chunks {
		t := m.Create(pack).For("chunk", i).In(text.Slice(i*size, (i+1)*size)).Out(packets.At(i))
		if bug == "streams as they end" {
			t.Post(func(*cerium.Post) {
				p := packets.Load(i)
				stream = append(stream, p.Pairs[:p.Length]...)
			})
		}
		t.Spawn()
	}
	err := m.Run()
	for i := 0; i < chunks && bug != "streams as they end"; i++ {
		stream = append(stream, packed[i].Pairs[:packed[i].Length]...)
	}
	copy(file, stream)
	return err
}

func lifts(m *cerium.Manager, bug string) error {
	type lift struct{ Floor, Goal, FanSpeed, Heat int32 }
	cars := make([]lift, 3)
	bank := cerium.Share(m, "lifts", cars)
	motor := m.Define(cerium.Kind{Name: "Motor", Cycles: 500, Run: func(c *cerium.Context) {
		l := cerium.Buffer[lift](c, 0).Edit(0)
		l.Floor += max(-1, min(1, l.Goal-l.Floor))
	}})
	climate := m.Define(cerium.Kind{Name: "Climate", Cycles: 350, Run: func(c *cerium.Context) {
		l := cerium.Buffer[lift](c, 0).Edit(0)
		l.Heat += 3 - l.FanSpeed
		l.FanSpeed = l.Heat / 2
	}})
	for tick := range int32(6) {
		m.BeginFrame(int64(tick))
		calls := map[int32]bool{2 + tick: true, 9 - tick: true, 12: true}
		floors := slices.Collect(maps.Keys(calls))
		if bug != "answers calls in map order" {
			slices.Sort(floors)
		}
		for i := range cars {
			cars[i].Goal = floors[i%len(floors)]
			car := bank.At(i)
			moved, cooled := car.Bytes(0, 4), car.Bytes(8, 8)
			if bug == "writes the whole car back" {
				cooled = car
			}
			m.Create(motor).For("lift", i).InOutPart(car, moved).Spawn()
			m.Create(climate).For("lift", i).InOutPart(car, cooled).Spawn()
		}
		if err := m.Run(); err != nil {
			return err
		}
	}
	return nil
}

// mixer smooths each voice on an SPE of its own, and adds the voices up.
func mixer(m *cerium.Manager, bug string) error {
	const voices, blocks, size = 3, 4, 16
	samples, output := cerium.Share(m, "samples", numbers(voices*blocks*size, 2000)), cerium.Share(m, "output", make([]int32, blocks*size))
	memory := cerium.Keep[int32](m, "filter", 1)
	smooth := m.Define(cerium.Kind{Name: "Smooth", Cycles: 400, Run: func(c *cerium.Context) {
		block, last := cerium.Buffer[int32](c, 0).Modify(), memory.Of(c).Edit(0)
		for i := range block {
			*last += (block[i] - *last) / 4
			block[i] = *last
		}
	}})
	add := m.Define(cerium.Kind{Name: "Add", Cycles: 150, Run: func(c *cerium.Context) {
		out := cerium.Buffer[int32](c, 1).Modify()
		for i, v := range cerium.Buffer[int32](c, 0).Read() {
			out[i] += v
		}
	}})
	var smoothed [voices]cerium.Task
	for b := range blocks {
		var added cerium.Task
		for v := range voices {
			block := samples.Slice((v*blocks+b)*size, (v*blocks+b+1)*size)
			t := m.Create(smooth).For("voice", v).On(cerium.SPE(v)).InOut(block)
			if bug != "trusts the SPE's order" {
				t.WaitFor(smoothed[v])
			}
			smoothed[v] = t.Spawn()
			t = m.Create(add).For("voice", v).On(cerium.SPE(5)).In(block).InOut(output.Slice(b*size, (b+1)*size)).WaitFor(smoothed[v])
			if bug != "trusts one SPE to add" {
				t.WaitFor(added)
			}
			added = t.Spawn()
		}
	}
	return m.Run()
}

// invoices prices orders by a list that each SPE caches, and that changes every day.
func invoices(m *cerium.Manager, bug string) error {
	const tills, perTill, goods = 4, 4, 8
	type order struct{ Good, Count, _, _ int32 }
	type invoice struct{ Day, Due, _, _ int32 }
	list, orders := numbers(goods, 50), make([]order, tills*perTill)
	for i, n := range numbers(len(orders), 64) {
		orders[i] = order{Good: n % goods, Count: 1 + n/goods}
	}
	prices, book := cerium.Share(m, "prices", list), cerium.Share(m, "orders", orders)
	sent := cerium.Share(m, "invoices", make([]invoice, len(orders)))
	cached, cachedOn := cerium.Cache[int32](m, "price list", goods), cerium.Cache[uint32](m, "price list's day", 1)
	bill := m.Define(cerium.Kind{Name: "Bill", Scratch: 16, Run: func(c *cerium.Context) {
		day, first := c.Param(0), int(c.Param(1))
		if had := cachedOn.Of(c).Load(0); had == 0 || had != day && bug != "never refreshes" {
			cached.Of(c).Get(prices.All(), 1)
			c.Wait(1)
			cachedOn.Of(c).Store(0, day)
		}
		sheet := cerium.Scratch[invoice](c, 1)
		for i, o := range cerium.Buffer[order](c, 0).Read() {
			if c.Spend(500); bug != "reuses the sheet" {
				c.Wait(2)
			}
			sheet.Store(0, invoice{Day: int32(day), Due: o.Count * cached.Of(c).Load(int(o.Good))})
			sheet.Put(sent.At(first+i), 2)
		}
	}})
	for day := range uint32(3) {
		m.BeginFrame(int64(day))
		for i := range list {
			list[i] += int32(i)
		}
		for till := range tills {
			m.Create(bill).For("till", till).Param(day + 1).Param(uint32(till * perTill)).In(book.Slice(till*perTill, (till+1)*perTill)).Spawn()
		}
		if err := m.Run(); err != nil {
			return err
		}
	}
	return nil
}
