package main

// The collections that more than one place names.
const (
	instances = "/compute/instances"
	keyPairs  = "/compute/key-pairs"
	volumes   = "/volume/volumes"
)

// A spec is the body of a write. Each write sets only its own fields.
type spec struct {
	Name        string            `json:"name,omitempty"`
	Description string            `json:"description,omitempty"`
	Tags        map[string]string `json:"tags,omitempty"`

	NetworkID       string `json:"network_id,omitempty"`
	SubnetID        string `json:"subnet_id,omitempty"`
	InterfaceID     string `json:"interface_id,omitempty"`
	CIDR            string `json:"cidr,omitempty"`
	ExternalGateway bool   `json:"external_gateway,omitempty"`

	Direction string `json:"direction,omitempty"`
	Protocol  string `json:"protocol,omitempty"`
	PortMin   int    `json:"port_min,omitempty"`
	PortMax   int    `json:"port_max,omitempty"`

	FlavorID         string   `json:"flavor_id,omitempty"`
	ImageID          string   `json:"image_id,omitempty"`
	KeyPairID        string   `json:"key_pair_id,omitempty"`
	SecurityGroupIDs []string `json:"security_group_ids,omitempty"`
	PublicKey        string   `json:"public_key,omitempty"`

	InstanceID string `json:"instance_id,omitempty"`
	VolumeID   string `json:"volume_id,omitempty"`
	SizeGB     int    `json:"size_gb,omitempty"`

	Type   string `json:"type,omitempty"`
	Target string `json:"target,omitempty"`
}

// A resource has the fields that the provisioner reads, of any kind of resource.
type resource struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	Description  string   `json:"description"`
	Address      string   `json:"address"`
	InterfaceIDs []string `json:"interface_ids"`
	MessagesSent int      `json:"messages_sent"`
}

// An operation is work that goes on after its request got 202.
type operation struct {
	ID         string `json:"id"`
	Status     string `json:"status"`
	ResourceID string `json:"resource_id"`
	Error      struct {
		Message string `json:"message"`
	} `json:"error"`
}

// A page is part of a list.
type page struct {
	Items      []resource `json:"items"`
	NextCursor string     `json:"next_cursor"`
}
