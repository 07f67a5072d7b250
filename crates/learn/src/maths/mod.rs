//! The numerical kernels of the learners. No result depends on the number of threads.

mod dense;
mod pairwise;

pub(crate) use dense::add_inner_products;
pub use dense::{
    add_outer_products, add_to_diagonal, cholesky, eigen, inverse, product, solve, solve_lower,
    transposed_product,
};
pub use pairwise::{Combine, RUN_COLUMNS, Real, pairwise, pairwise_at, sum_of};
