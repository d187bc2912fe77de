// Package cerium is a task manager in the manner of Cerium, which the
// University of the Ryukyus wrote for the Cell. One program runs unchanged on
// an emulated Cell, where every schedule can be replayed, or on real threads.
//
// A program shares Go slices as main memory ([Share]), defines kinds of task
// ([Manager.Define]), creates and spawns tasks, and calls [Manager.Run]. A
// task's body sees only a local store: the regions that it declared are copied
// in before it runs and copied back afterwards. Two tasks that nothing orders
// may therefore hold different copies of the same bytes, as on the hardware.
//
// The original's calls map as follows.
//
//	create_task   Manager.Create, Manager.CreateArray
//	set_inData    Task.In, Task.InOut
//	set_outData   Task.Out, Task.InOut
//	set_param     Task.Param
//	wait_for      Task.WaitFor
//	set_cpu       Task.On
//	set_post      Task.Post
//	spawn         Task.Spawn
//	run           Manager.Run
//
// A [Manager] belongs to one goroutine, the PPE. Post functions run there too.
// Mistakes made while building tasks are kept, and the next Run returns the
// first. Once it has seen its largest frame, a Manager allocates nothing.
package cerium
