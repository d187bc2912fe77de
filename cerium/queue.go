package cerium

// fifo is a queue linked through its tasks, each of which is in at most one.
type fifo struct{ head, tail *task }

func (q *fifo) push(t *task) {
	t.next = nil
	if q.head == nil {
		q.head = t
	} else {
		q.tail.next = t
	}
	q.tail = t
}

func (q *fifo) pop() *task {
	t := q.head
	q.head = t.next
	return t
}

// heap yields the task with the lowest key, and of those the first created.
type heap []keyed

type keyed struct {
	key  int64
	task *task
}

func (a keyed) before(b keyed) bool {
	return a.key < b.key || a.key == b.key && a.task.index < b.task.index
}

func (q *heap) push(key int64, t *task) {
	h := append(*q, keyed{key, t})
	for i := len(h) - 1; i > 0 && h[i].before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *heap) pop() *task {
	h := *q
	t, last := h[0].task, len(h)-1
	h[0], h = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return t
}

// readyQueue yields tasks by falling priority, and those without one in the
// order in which they came.
type readyQueue struct {
	len    int
	plain  fifo
	ranked heap
}

func (q *readyQueue) push(t *task) {
	q.len++
	if !t.perturbed || t.priority == 0 {
		q.plain.push(t)
	} else {
		q.ranked.push(-t.priority, t)
	}
}

func (q *readyQueue) pop() *task {
	q.len--
	if len(q.ranked) > 0 {
		return q.ranked.pop()
	}
	return q.plain.pop()
}

func (q *readyQueue) reset() { *q = readyQueue{ranked: q.ranked[:0]} }
