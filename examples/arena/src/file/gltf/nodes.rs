//! Where each node stands, and which are shown.

use super::schema::{Document, Id, Node, Scene};
use rapier3d::glamx::{DMat4, DQuat, DVec3};

/// The transform of a node or an instance, with the defaults for what it leaves out.
pub fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DMat4 {
    // A quantised rotation is only about of unit length. Viewers take one of zeros for none.
    let turn = rotation.filter(|turn| *turn != [0.0; 4]).map_or(DQuat::IDENTITY, DQuat::from_array);
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from_array),
        turn / turn.length(),
        translation.unwrap_or_default().into(),
    )
}

/// A node, as its ancestors leave it.
#[derive(Clone, Copy)]
struct Placed {
    transform: DMat4,
    is_visible: bool,
    has_parent: bool,
}

/// Every node of a document, in a scene or not: a joint may be outside its mesh's.
pub struct Hierarchy<'a> {
    document: &'a Document,
    placed: Vec<Placed>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document) -> Result<Self, String> {
        let nodes = &document.nodes;
        let top = Placed { transform: DMat4::IDENTITY, is_visible: true, has_parent: false };
        let mut placed = vec![top; nodes.len()];
        for child in nodes.iter().flat_map(|node| &node.children) {
            child.of(nodes)?;
            if std::mem::replace(&mut placed[child.index()].has_parent, true) {
                return Err(format!("{child} has two parents"));
            }
        }
        let mut open: Vec<usize> =
            (0..nodes.len()).filter(|index| !placed[*index].has_parent).collect();
        let mut reached = 0;
        while let Some(index) = open.pop() {
            let (node, own) = (&nodes[index], &mut placed[index]);
            own.transform *= match node.matrix {
                Some(matrix) => DMat4::from_cols_array(&matrix),
                None => compose(node.translation, node.rotation, node.scale),
            };
            let by_extension = node.extensions.visibility.as_ref().and_then(|it| it.visible);
            own.is_visible &= node.visible != Some(false) && by_extension != Some(false);
            let inherited = Placed { has_parent: true, ..*own };
            node.children.iter().for_each(|child| placed[child.index()] = inherited);
            open.extend(node.children.iter().map(|child| child.index()));
            reached += 1;
        }
        if reached < nodes.len() {
            return Err("a node is its own ancestor".into());
        }
        Ok(Self { document, placed })
    }

    pub fn transform(&self, id: Id<Node>) -> Result<DMat4, String> {
        id.of(&self.document.nodes).map(|_| self.placed[id.index()].transform)
    }

    /// The scene's visible nodes that have a mesh, but for those in `seen`, which gains all that it meets.
    fn shown_in(&self, scene: &Scene, seen: &mut [bool]) -> Result<Vec<Id<Node>>, String> {
        let (mut open, mut shown) = (scene.nodes.clone(), Vec::new());
        while let Some(id) = open.pop() {
            let node = id.of(&self.document.nodes)?;
            if !std::mem::replace(&mut seen[id.index()], true) && self.placed[id.index()].is_visible
            {
                shown.extend(node.mesh.map(|_| id));
                open.extend(&node.children);
            }
        }
        Ok(shown)
    }

    /// The visible nodes with a mesh in the default scene. If the file names none, in the first that has any.
    pub fn shown(&self) -> Result<Vec<Id<Node>>, String> {
        let Document { scene: default, scenes, .. } = self.document;
        let mut seen = vec![false; self.placed.len()];
        for id in default.map_or_else(|| (0..scenes.len()).map(Id::new).collect(), |id| vec![id]) {
            let shown = self.shown_in(id.of(scenes)?, &mut seen)?;
            if !shown.is_empty() {
                return Ok(shown);
            }
        }
        Err(match default {
            Some(id) => format!("its default, {id}, shows no mesh"),
            None => "the file holds no scene that shows a mesh".into(),
        })
    }
}
