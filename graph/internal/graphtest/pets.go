package graphtest

import (
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Pets is a schema with every kind of abstract type: interfaces that are unrelated, one that implements
// another, one on the root, a field that an object narrows, and a union.
var Pets = gqlparser.MustLoadSchema(&ast.Source{Input: `
	directive @loud on FIELD | FIELD_DEFINITION

	interface Node { id: ID! }
	interface Named { name: String, toy: Toy }
	interface Pet implements Node { id: ID!, toy: Toy, friend: Pet, kin(first: Int = 2): [Pet!]! }
	interface Home { pets: [Pet!]! }
	union Thing = Cat | Dog | Toy

	type Cat implements Node & Named & Pet {
		id: ID!, name: String, toy: Toy, friend: Cat, kin(first: Int = 2): [Pet!]!
		lives: Int!, basket: Toy!
	}
	type Dog implements Node & Named & Pet {
		id: ID!, name: String, toy: Toy, friend: Pet, kin(first: Int = 3): [Pet!]!
		bone: Toy, toys(last: Int): [Toy!]
	}
	type Toy implements Node {
		id: ID!, label: String, parts: [Toy!]
		price(currency: String = "EUR"): String
		cost: String, buyer: String, noise: String @loud
	}
	type Query implements Home { pets: [Pet!]!, node: Node, things: [Thing!]! }
`})

// PetQueries are templates for [Selector.Operation] on Pets.
var PetQueries = []string{`pets <Pet>`, `things <Thing>`, `node <Node>`, `pets { ... on Cat <Cat> ... on Dog <Dog> }`}
