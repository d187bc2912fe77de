package importer

// keepLastTellings drops from each frame all that was told before its last
// simulation. A frame begins again where a value is told a second time, or,
// where it has no values, where the log comes back to it. A line that a thread
// merely wrote late repeats nothing, and stays.
func (l *Log) keepLastTellings() {
	eventsLead := l.eventsComeFirst()
	type value struct {
		object uint64
		field  string
	}
	told := map[value]bool{}
	var values []value
	for i := range l.Len() {
		clear(told)
		var telling, visit, afterState place // where each begins
		first, pending, stateless := true, false, true
		for at, p := range l.store.records(i) {
			batch := l.store.batches.at(int(at.batch))
			if first {
				telling, first = at, false
			}
			if at.offset == batch.first && !batch.continues() {
				visit = at
			}
			if pending {
				afterState, pending = at, false
			}
			f, name := l.forms[p.uint()], p.uint()
			if f.kind > objectRecord {
				continue
			}
			values = values[:0]
			repeats := false
			for _, field := range f.fields {
				if p.scalar().kind != isAbsent {
					values = append(values, value{name, field.Name})
					repeats = repeats || told[values[len(values)-1]]
				}
			}
			if repeats {
				switch {
				case visit.batch > telling.batch:
					telling = visit
				case eventsLead:
					telling = afterState
				default:
					telling = at
				}
				clear(told)
			}
			for _, v := range values {
				told[v] = true
			}
			pending, stateless = true, false
		}
		if stateless {
			telling = visit
		}
		l.store.dropBefore(i, telling)
	}
}

// eventsComeFirst says whether this log writes a frame's events before its
// state, which decides whose they are between two tellings of one frame.
func (l *Log) eventsComeFirst() bool {
	lead := 0
	for i := range l.Len() {
		var first, last *form
		for _, p := range l.store.records(i) {
			if last = l.forms[p.uint()]; first == nil {
				first = last
			}
		}
		if first.kind > objectRecord {
			lead++
		}
		if last.kind > objectRecord {
			lead--
		}
	}
	return lead > 0
}
