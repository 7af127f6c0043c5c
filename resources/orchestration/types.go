package orchestration

import (
	"cmp"
	"reflect"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// types are the resource types of ROS that have a counterpart in the cloud API.
var types = map[string]*resourceType{
	"ALIYUN::ECS::VPC":           vpcType,
	"ALIYUN::ECS::VSwitch":       vSwitchType,
	"ALIYUN::ECS::SecurityGroup": securityGroupType,
	"ALIYUN::ECS::Disk":          diskType,
	"ALIYUN::ECS::Instance":      instanceType,
}

// A resourceType is a row of the mapping from ROS to the cloud API.
type resourceType struct {
	// names are all of its properties. One that the blank lacks has no counterpart, and no effect.
	names template.Names
	// fixed are the properties that cannot be changed in place.
	fixed      []string
	attributes []string

	blank func() properties
	// observe, if set, reads the attributes that only the cloud knows.
	observe func(tx *core.Tx, id string) (map[string]string, error)
	remove  func(tx *core.Tx, id string) (*api.Operation, error)
}

// properties are a resource's, decoded. Their methods call the cloud's rules as its handlers do.
type properties interface {
	// check holds them to what the cloud API's schema would, and gives a nameless resource the name.
	check(c *checker, name string)
	create(tx *core.Tx) (*api.Operation, error)
	// adjust brings the resource closer to them. It is called again after each operation that it starts.
	adjust(tx *core.Tx, id string) (*api.Operation, error)
	// attributes are those that follow from the properties and the resource's id.
	attributes(id string) map[string]string
}

// read decodes and checks the evaluated properties of the resource of that name.
func (t *resourceType) read(name string, value jsontext.Value) (properties, error) {
	c := &checker{path: (&template.Resource{Name: name}).Path()}
	names := t.names
	p := t.blank()
	names.Noun = "property"
	if err := template.DecodeChecked(c.path, value, names, &p); err != nil {
		return nil, err
	}
	p.check(c, name)
	return p, c.err
}

// fixedChange names a fixed property in which two sets of properties differ, if there is one.
func (t *resourceType) fixedChange(before, after jsontext.Value) string {
	var was, is map[string]jsontext.Value
	_ = json.Unmarshal(before, &was) // read has passed both as mappings
	_ = json.Unmarshal(after, &is)
	for _, name := range t.fixed {
		if cmp.Or(string(was[name]), "null") != cmp.Or(string(is[name]), "null") {
			return name
		}
	}
	return ""
}

// A checker keeps the first mistake in one resource's properties.
type checker struct {
	path string
	err  error
}

func (c *checker) refuse(property, format string, args ...any) {
	c.err = cmp.Or(c.err, template.Malformed(c.path+"."+property, format, args...))
}

func (c *checker) length(property string, text template.Text, most int) {
	if utf8.RuneCountInString(string(text)) > most {
		c.refuse(property, "the limit is %d characters", most)
	}
}

func (c *checker) name(property string, text *template.Text, fallback string) {
	*text = cmp.Or(*text, template.Text(fallback))
	c.length(property, *text, 255)
}

func (c *checker) tags(tags []Tag) {
	if len(tags) > 20 {
		c.refuse("Tags", "the limit is 20 tags")
	}
	for _, tag := range tags {
		if tag.Key == "" {
			c.refuse("Tags", "each tag needs a Key")
		}
		c.length("Tags", tag.Key, 128)
		c.length("Tags", tag.Value, 128)
	}
}

func cloudTags(tags []Tag) api.Tags {
	converted := api.Tags{}
	for _, tag := range tags {
		converted[string(tag.Key)] = string(tag.Value)
	}
	return converted
}

// txFor names the operations that tx is about to start, as the cloud API lists them.
func txFor(operationID string, tx *core.Tx) *core.Tx {
	tx.Request.Operation = operationID
	return tx
}

func deleteBy[T any](operationID string, machine *core.Machine[T]) func(*core.Tx, string) (*api.Operation, error) {
	return func(tx *core.Tx, id string) (*api.Operation, error) {
		return machine.Delete(txFor(operationID, tx), id)
	}
}

// edit changes a resource as a PATCH would, unless that would leave it as it is. The change must replace
// a map or a list, and not write into it.
func edit[T any](tx *core.Tx, kind *core.Kind[T], id string, change func(*T)) (*T, error) {
	r, err := kind.Get(tx, id)
	if err != nil {
		return nil, err
	}
	changed := *r
	change(&changed)
	if reflect.DeepEqual(r, &changed) {
		return r, nil
	}
	return kind.Update(tx, id, func(r *T) error {
		*r = changed
		return nil
	})
}
