//! The numerical kernels of the learners. No result depends on the number of threads.

mod dense;
mod elementary;
mod pairwise;

pub(crate) use dense::{add_inner_products, mirror};
pub use dense::{
    add_outer_products, add_product, add_to_diagonal, cholesky, eigen, inverse, product,
    product_transposed, solve, solve_lower, transposed_product,
};
pub(crate) use elementary::{asinh, decay};
pub use pairwise::{Combine, RUN_COLUMNS, Real, pairwise, pairwise_at, quadratic_forms, sum_of};
