//! A system of equations in Singular's language.

use super::toy::Algebra;

/// Its values are the names of polynomials.
pub(crate) struct Script {
    p: u32,
    /// Whether each product is a new variable with an equation, and not multiplied out.
    names_products: bool,
    variables: usize,
    definitions: Vec<String>,
    equations: Vec<String>,
}

impl Script {
    pub(crate) fn new(p: u32) -> Self {
        let (definitions, equations) = Default::default();
        Self { p, names_products: false, variables: 0, definitions, equations }
    }

    /// One in which no equation has a degree above 2.
    pub(crate) fn quadratic(p: u32) -> Self {
        Self { names_products: true, ..Self::new(p) }
    }

    pub(crate) fn variable(&mut self) -> String {
        self.variables += 1;
        format!("x({})", self.variables)
    }

    pub(crate) fn assert_equal(&mut self, left: impl ToString, right: impl ToString) {
        self.equations.push(format!("{}-({})", left.to_string(), right.to_string()));
    }

    fn define(&mut self, expression: String) -> String {
        let name = format!("v{}", self.definitions.len());
        self.definitions.push(format!("poly {name}={expression};\n"));
        name
    }

    /// The equations as the ideal `I`, in the graded reverse lexicographic order.
    pub(crate) fn text(&self) -> String {
        let (p, variables) = (self.p, self.variables);
        let (definitions, equations) = (self.definitions.concat(), self.equations.join(",\n"));
        format!("ring R={p},(x(1..{variables})),dp;\n{definitions}ideal I={equations};\n")
    }
}

impl Algebra for Script {
    type Value = String;

    fn linear(&mut self, terms: &[(u32, &String)], constant: u32) -> String {
        let terms: String = terms.iter().map(|(c, value)| format!("{c}*{value}+")).collect();
        self.define(format!("{terms}{constant}"))
    }

    fn product(&mut self, left: &String, right: &String) -> String {
        let product = format!("{left}*{right}");
        if !self.names_products {
            return self.define(product);
        }
        let variable = self.variable();
        self.assert_equal(&variable, product);
        variable
    }
}
