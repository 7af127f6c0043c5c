package core

import "slices"

// This file tells which resources a request has changed, at once or through the operations that it started.

// Changes are what one step did, by id. An id may be there twice.
type Changes struct {
	// Resources are those that it made, deleted or gave a new version.
	Resources []string
	// Operations are those that it started.
	Operations []string
}

func (c *Changes) add(more Changes) {
	c.Resources = append(c.Resources, more.Resources...)
	c.Operations = append(c.Operations, more.Operations...)
}

// rememberedEndings is how many operations the cloud keeps the changes of. Like a journal, they are in this process
// alone.
const rememberedEndings = 20_000

// noteEnding keeps what an operation did as it ended. Most change only their own resource, as their start did too.
func (c *Cloud) noteEnding(j *job, done Changes) {
	done.Resources = slices.DeleteFunc(done.Resources, func(id string) bool { return id == j.ResourceID })
	if len(done.Resources)+len(done.Operations) == 0 {
		return
	}
	earlier, _ := c.endings.Peek(j.ID) // a long one ends in several steps
	done.add(earlier)
	c.endings.Add(j.ID, done)
}

// ChangedLater returns the resources that the operations changed as they ended, and so on for those that they started.
func (c *Cloud) ChangedLater(operations []string) []string {
	all := Changes{Operations: slices.Clone(operations)}
	for i := 0; i < len(all.Operations); i++ {
		done, _ := c.endings.Peek(all.Operations[i])
		all.add(done)
	}
	return all.Resources
}
