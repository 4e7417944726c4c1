use super::*;

fn plane(normal: [Real; 3], offset: Real) -> Plane {
    Plane { normal: Vector::from_array(normal).normalize(), offset }
}

/// From Box3D's tests.
#[test]
fn parallel_planes_and_game_planes() {
    let parallel = [plane([0.0, 0.0, 1.0], 0.5), plane([0.0, 0.0, 1.0], 1.0)];
    assert_eq!(nearest(Vector::ZERO, &parallel, 1e-5), Some(Vector::Z));
    let game =
        [plane([0.0, -0.239_410_46, 0.970_918_4], 71.93584), plane([0.0, 0.0, 1.0], 75.18806)];
    assert!(nearest(Vector::ZERO, &game, 1e-5).unwrap().distance(Vector::Z * 75.18806) < 1e-4);
}

#[test]
fn a_closed_wedge_lets_nothing_in() {
    let (sin, cos) = crate::math::sin_cos(Real::to_radians(5.0));
    let wedge = [plane([-sin, 0.0, cos], 0.0), plane([-sin, 0.0, -cos], 0.0)];
    assert!(nearest(Vector::X * 0.1, &wedge, 1e-6).unwrap().length() < 1e-6);
}

#[test]
fn it_agrees_with_the_oracle() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut solved, mut impossible) = (0, 0);
    for _ in 0..50_000 {
        let count = random.usize(1..=8);
        let mut number = || 2.0 * random.f64() as Real - 1.0;
        let target = Vector::new(number(), number(), number());
        let planes: Vec<Plane> = (0..count)
            .map(|_| plane([number(), number(), number()], 0.5 * number() - 0.2))
            .collect();
        let widen = |v: Vector| oracle::V::new(v.x.into(), v.y.into(), v.z.into());
        let truth = |give: f64| {
            let planes: Vec<_> = planes
                .iter()
                .map(|plane| (widen(plane.normal), f64::from(plane.offset) + give))
                .collect();
            oracle::nearest_in_planes(widen(target), &planes)
        };
        let ours = nearest(target, &planes, 1e-5);
        // Between these two, the answer depends on the tolerance.
        match (truth(-1e-4), truth(0.0)) {
            (None, _) => {
                impossible += 1;
                assert!(ours.is_none(), "{planes:?}");
            }
            (Some(loose), Some(exact)) if exact.norm() < 10.0 => {
                solved += 1;
                let error = (widen(ours.expect("there is an answer")) - exact).norm();
                assert!(
                    error < 1e-4 + (loose - exact).norm(),
                    "{error} off for {target} in {planes:?}"
                );
            }
            _ => {}
        }
    }
    assert!(solved > 30_000 && impossible > 1000, "{solved} and {impossible}");
}
