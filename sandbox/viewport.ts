/** The renderer, camera, lights and gizmo, which are shared by all samples. */
import {
  DirectionalLight,
  HemisphereLight,
  MOUSE,
  NeutralToneMapping,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  type Box3,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { WebGPURenderer } from 'three/webgpu';

const USUAL_VIEW = [0.5, 0.45, 0.72] as const;

export class Viewport {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: WebGPURenderer;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(38);
  readonly orbit: OrbitControls;
  readonly gizmo: TransformControls;
  /** What the camera was last fitted to. */
  readonly extent = new Sphere();
  private readonly sun = new DirectionalLight(0xfff2e0, 2.3);

  constructor(canvas: HTMLCanvasElement, device: GPUDevice | undefined) {
    const { camera, sun } = this;
    this.canvas = canvas;
    this.renderer = new WebGPURenderer({ canvas, device, forceWebGL: !device, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    this.gizmo = new TransformControls(camera, canvas);
    this.gizmo.size = 0.7;
    this.orbit = new OrbitControls(camera, canvas);
    // The right button orbits too, as a pile may leave no empty space for a left drag.
    this.orbit.mouseButtons = { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.ROTATE };
    this.gizmo.addEventListener('dragging-changed', ({ value }) => (this.orbit.enabled = !value));
    this.scene.add(sun, sun.target, new HemisphereLight(0xcfdcff, 0x5a5060, 1.6), this.gizmo.getHelper());
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  /** Fits the shadows and the camera's range to a box. */
  fit(box: Box3): void {
    const { camera, sun } = this;
    const { center, radius } = box.getBoundingSphere(this.extent);
    const reach = 1.3 * radius;
    sun.target.position.copy(center);
    sun.position
      .set(-0.5, 1, 0.6)
      .setLength(2 * reach)
      .add(center);
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 4 * reach,
    });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = reach / 500;
    Object.assign(camera, { near: radius / 200, far: 100 * radius }).updateProjectionMatrix();
  }

  look(
    from: readonly number[] = USUAL_VIEW,
    at: readonly number[] = this.extent.center.toArray(),
    distance = 2.9 * this.extent.radius,
  ): void {
    const { camera, orbit } = this;
    camera.position.fromArray(from).multiplyScalar(distance).add(orbit.target.fromArray(at));
    orbit.update();
  }

  follow(position: Vector3, share: number): void {
    const shift = new Vector3().subVectors(position, this.orbit.target).multiplyScalar(share);
    this.orbit.target.add(shift);
    this.camera.position.add(shift);
  }

  rayAt({ clientX, clientY }: MouseEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  render(): void {
    this.renderer.render(this.scene, this.camera);
  }

  private resize(): void {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.max(side, 1));
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    Object.assign(this.camera, { aspect: width / height }).updateProjectionMatrix();
  }
}

/** One device serves the physics and the renderer, so that poses never leave it. */
export async function openDevice(): Promise<GPUDevice | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
  });
}
