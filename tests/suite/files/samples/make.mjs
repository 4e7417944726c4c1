// Writes one small level as the usual tools save it, so that the loader is tested on other people's encoders.
//
//   npm install @gltf-transform/core@4.5 @gltf-transform/extensions@4.5 draco3dgltf@1.5 gltfpack@1.3 three@0.188
//   node make.mjs
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { BoxGeometry, PlaneGeometry, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const document = new Document();
const [buffer, scene] = [document.createBuffer(), document.createScene()];
document.getRoot().setDefaultScene(scene);
const array = (type, values) => document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
const primitive = (shape) => document.createPrimitive()
  .setAttribute('POSITION', array('VEC3', shape.attributes.position.array))
  .setIndices(array('SCALAR', shape.index.array));
const mesh = (part) => document.createMesh().addPrimitive(part);
const node = () => { const made = document.createNode(); scene.addChild(made); return made; };
const eachVertex = (shape, values) =>
  Array.from({ length: shape.attributes.position.count }, (_, i) => values(new Vector3().fromBufferAttribute(shape.attributes.position, i))).flat();

// Over a thousand triangles, for which Draco takes another coder.
const ground = new PlaneGeometry(24, 24, 24, 24).rotateX(-Math.PI / 2);
ground.attributes.position.array.set(eachVertex(ground, ({ x, z }) => [x, 0.3 * Math.sin(x / 2) * Math.cos(z / 3), z]));
node().setMesh(mesh(primitive(ground)));

// With normals, Draco splits each corner in three.
const box = new BoxGeometry(1, 3, 0.5);
const pillar = mesh(primitive(box).setAttribute('NORMAL', array('VEC3', box.attributes.normal.array)));
for (let i = 0; i < 6; i++) {
  node().setMesh(pillar).setTranslation([3 * i - 8, 1, -6]).setRotation([0, Math.sin(i / 3), 0, Math.cos(i / 3)]).setScale([1, 1 + i / 4, 1]);
}

const slab = new BoxGeometry(6, 0.2, 2, 3);
const raised = array('VEC3', new Float32Array(eachVertex(slab, ({ x }) => [0, (x + 3) / 3, 0])));
const ramp = mesh(primitive(slab).addTarget(document.createPrimitiveTarget().setAttribute('POSITION', raised)));
node().setMesh(ramp.setWeights([0.75])).setTranslation([-5, 0, 4]);

const joints = [node().setTranslation([5, 0.5, 6]), node().setTranslation([5, 2, 6]).setRotation([0, 0, 0.1, Math.sqrt(0.99)])];
const root = node();
joints.forEach((joint) => root.addChild(joint));
const bridge = primitive(slab)
  .setAttribute('JOINTS_0', array('VEC4', new Uint8Array(eachVertex(slab, ({ x }) => (x < -2 ? [0, 0, 0, 0] : x > 2 ? [1, 0, 0, 0] : [0, 1, 0, 0])))))
  .setAttribute('WEIGHTS_0', array('VEC4', new Float32Array(eachVertex(slab, ({ x }) => (Math.abs(x) > 2 ? [1, 0, 0, 0] : [0.6, 0.4, 0, 0])))));
const unbound = array('MAT4', new Float32Array(joints.flatMap(() => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1])));
node().setMesh(mesh(bridge)).setSkin(document.createSkin().addJoint(joints[0]).addJoint(joints[1]).setInverseBindMatrices(unbound));

const io = new NodeIO().registerExtensions([KHRDracoMeshCompression])
  .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
await io.write('plain.glb', document);
document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ encodeSpeed: 0, decodeSpeed: 0 });
await io.write('draco.glb', document);
for (const [name, flags] of Object.entries({
  quantised: '-vpn -vi',
  meshopt_instanced: '-cc -mi',
  meshopt_khr_floats: '-cz -ce khr -vpf -vp 16 -mi',
})) {
  execFileSync('npx', ['gltfpack', '-i', 'plain.glb', '-o', `${name}.glb`, ...flags.split(' ')]);
}

// What another loader makes of it: the area, and the centre of that area.
const { scene: loaded } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync('plain.glb')).buffer, '');
loaded.updateMatrixWorld(true);
let [area, moment] = [0, new Vector3()];
loaded.traverse((part) => {
  for (let i = 0; part.isMesh && i < part.geometry.index.count; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => part.getVertexPosition(part.geometry.index.getX(i + k), new Vector3()).applyMatrix4(part.matrixWorld));
    const share = b.clone().sub(a).cross(c.clone().sub(a)).length() / 2;
    area += share;
    moment.addScaledVector(a.add(b).add(c), share / 3);
  }
});
writeFileSync('measured.json', JSON.stringify({ area, centre: moment.divideScalar(area).toArray() }) + '\n');
