import { Canvas, useThree } from '@react-three/fiber';
import { createRef, StrictMode, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { Physics, useWorld } from 'scree/react';
import { Vector3, WebGPURenderer } from 'three/webgpu';
import { Catalogue } from './react-catalogue.jsx';
import { Game } from './react-game.jsx';

const isOnGpu = location.search === '?gpu';
const root = createRoot(document.body.appendChild(document.createElement('div')));
const heightOf = (name) => game.three.scene.getObjectByName(name).getWorldPosition(new Vector3()).y;

window.game = {
  events: [],
  bodies: {},
  worlds: new Set(),
  ball: createRef(),
  bob: createRef(),
  matrices: createRef(),
  isDisposed(world) {
    try {
      return void world.hasBody(1);
    } catch (error) {
      return /disposed/.test(error.message);
    }
  },
  measure: () => ({
    backend: game.world.backend,
    ball: [game.ball.current.translation().y, heightOf('ball')],
    mass: game.ball.current.mass(),
    rope: 5 - game.bob.current.translation().y,
    crate: heightOf('crate'),
    lastInstance: game.matrices.current.instanceMatrix.array.at(-3),
  }),
  /** The camera is level with the floor, and the instances start high above its view's middle. */
  instancesAreDrawnLow() {
    const { gl, scene, camera } = game.three;
    gl.render(scene, camera);
    const pen = new OffscreenCanvas(40, 40).getContext('2d', { willReadFrequently: true });
    pen.drawImage(gl.domElement, 0, 0, 40, 40);
    const hasRed = (top, rows) => pen.getImageData(0, top, 40, rows).data.some((red, at) => at % 4 === 0 && red > 100);
    return hasRed(16, 5) && !hasRed(0, 15);
  },
  async render({ hasPhysics = true, isEmpty, isCatalogue, count, ...props } = {}) {
    root.render(
      <StrictMode>
        <Canvas gl={isOnGpu ? openRenderer : undefined}>
          <Suspense>
            {hasPhysics && (
              <Physics {...props}>
                <Watcher />
                {!isEmpty && <Game game={game} hasProps={!isOnGpu} count={count} />}
                {isCatalogue && <Catalogue game={game} />}
              </Physics>
            )}
          </Suspense>
        </Canvas>
      </StrictMode>,
    );
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
  },
};

function openRenderer(props) {
  return new WebGPURenderer(props).init();
}

function Watcher() {
  game.worlds.add((game.world = useWorld()));
  game.three = useThree();
  return null;
}

game.render();
