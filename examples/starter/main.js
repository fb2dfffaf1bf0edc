import { createWorld } from 'scree';
import { drawBodies } from 'scree/three';
import * as THREE from 'three/webgpu';

const world = await createWorld();
const renderer = new THREE.WebGPURenderer({ device: world.device, antialias: true });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
document.body.style.cssText = 'margin: 0; overflow: hidden; background: #223';

const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight).translateY(2).translateZ(12);
const sun = Object.assign(new THREE.DirectionalLight('white', 3), { castShadow: true }).translateY(9).translateZ(5);
const scene = new THREE.Scene().add(sun, new THREE.AmbientLight('white', 1));

const positions = Array.from({ length: 200 }, (_, at) => [Math.sin(at), 1 + at / 2, Math.cos(2 * at)]).flat();
world.addBodies({ count: 200, shape: { type: 'box', halfExtents: [0.2, 0.2, 0.2] }, positions, group: 1 });
world.addBody({ type: 'static', shape: { type: 'box', halfExtents: [4, 0.1, 4] }, group: 2 });

const paint = (color) => new THREE.MeshStandardMaterial({ color });
const views = [
  await drawBodies(world, new THREE.BoxGeometry(0.4, 0.4, 0.4), paint('orange'), { group: 1, renderer }),
  await drawBodies(world, new THREE.BoxGeometry(8, 0.2, 8), paint('gray'), { group: 2, renderer }),
];
scene.add(...views);

const timer = new THREE.Timer();
renderer.setAnimationLoop((now) => {
  const share = world.advance(THREE.MathUtils.clamp(timer.update(now).getDelta(), 0, 0.05));
  for (const view of views) view.update(share);
  renderer.render(scene, camera);
});
