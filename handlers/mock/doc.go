// Package mock serves a user's spec as an API that remembers. It is one more [pipeline.API], so its keys, faults,
// journal and transactions are the emulator's. Package openapi says what each operation does, and package objects
// stores.
//
// docs/mock.md has the main rules. These are the finer ones.
//
// # Roles
//
//   - A GET of an item's /json or /info is a get, and that of a collection's /json or /list is a list.
//   - A list has what is stored under its parent, or under every parent if the path names none. It pages by cursor, page
//     number or offset.
//   - A DELETE of a collection removes the objects that the request picks by id or by a field, or all if it picks none.
//     With a selector that the mock does not understand, it removes nothing.
//   - An action gets 404 if its object is missing. If its name matches a status, it sets that status.
//   - A singleton such as /settings exists from the start. So does the account that a client gives as its user in Basic
//     authentication. Each OAuth tokenUrl gives a token.
//
// # A new object
//
// It has the schema of the collection's item. Each field gets its value from the first of these rules that applies:
//
//  1. The id has the schema's type, format and pattern, or looks like its example. A request may pick the id if its
//     schema has that field.
//  2. The request's values go where the names match, in any letter case and with or without _ and -.
//  3. Times such as created_at come from the sandbox's clock.
//  4. The schema's default is used, or else its example, if that fits the schema.
//  5. An optional field is left out, and a nullable field is null. Any other field gets a generated value.
//
// It is stored by its path, with every field that a request gave. Its etag field holds its ETag.
//
// A name may be a whole path, such as shelves/s2. The object is then at /v1/shelves/s2, and a parameter such as shelfId
// picks the end of its name. A route may be written as /v1/{name=shelves/*}, or have a parameter with such a pattern.
//
// # Responses
//
//   - An envelope is a wrapper such as {"server": {…}, "action": {…}}. The mock finds the object inside it. It also
//     stores anything else in the response that has a get of its own, such as that action. If a create returns only an
//     asynchronous operation, a member such as resource_id, target or reference names the new object.
//   - A response with no schema shows what was stored. The object then gets an id of its path parameter's type.
//   - Accept picks among a response's media types. One that is not JSON gets its example. If it has none and is not
//     text, the response is JSON.
//   - An error is application/problem+json if the spec has no format of its own.
//
// # Requests
//
//   - JSON Schema 2020-12 is enforced, with the formats date, date-time, uuid, int32 and int64.
//   - Every style of parameter is read. A list may also come repeated, with commas, as ids[] or as JSON.
//   - A readOnly member is ignored, except for a nested id.
//   - A discriminator picks a choice of a oneOf or anyOf, or a schema that extends its own by allOf. A value that names
//     none is refused if the mapping has every choice.
//   - A value may fit several choices of a oneOf, unless the choices only require members or set bounds.
//   - The parts of an allOf share their members, whatever additionalProperties says. Of two types that exclude each
//     other, the first counts.
//   - A pattern may look ahead or behind. One that does not compile is not enforced. Neither are the content… keywords,
//     or a not or an if that tests for something unchecked.
//   - A $ref may name an $anchor or an $id. A $dynamicRef whose anchor several schemas have stands for any value.
//   - In a JSON Patch, or a body that may be any object, a value that the stored object cannot hold is refused.
//   - The request's schema may allow a value that the response's does not. The mock then converts the value if it can.
//     Otherwise it treats the member as not sent, and notes an invalid-response in the contract report. The command
//     inspect warns of such schemas.
package mock
