//! Selects and opens a graphics device, and tracks its errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use wgpu::Backends;
use wgpu::wgt::WgpuHasDisplayHandle;

use crate::files::Backend;
use crate::report::Fault;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first uncaptured error since the last check. By default wgpu would panic on it.
    error: Arc<Mutex<Option<String>>>,
    lost: Arc<AtomicBool>,
}

/// Tries `open` with each set of backends that `backend` allows, best first.
///
/// `auto` prefers OpenGL to a software Vulkan device: either OpenGL has hardware, or it is a faster path to the same
/// software rasteriser.
pub fn first_that_opens<T>(
    backend: Backend,
    mut open: impl FnMut(Backends, bool) -> Result<T, String>,
) -> Result<T, Fault> {
    let attempts: &[(Backends, bool)] = match backend {
        Backend::Auto if surely_no_gpu() => &[(Backends::GL, true), (Backends::PRIMARY, true)],
        Backend::Auto => &[(Backends::PRIMARY, false), (Backends::GL, true), (Backends::PRIMARY, true)],
        Backend::Gl => &[(Backends::GL, true)],
        Backend::Vulkan => &[(Backends::VULKAN, true)],
        Backend::Metal => &[(Backends::METAL, true)],
        Backend::Dx12 => &[(Backends::DX12, true)],
    };
    let mut problem = String::new();
    for &(backends, allow_software) in attempts {
        match open(backends, allow_software) {
            Ok(opened) => return Ok(opened),
            Err(error) => problem = error,
        }
    }
    let name = Backend::NAMED[backend as usize].0;
    let other = if backend == Backend::Auto { "" } else { ", or try --backend auto" };
    Err(Fault::new(format!(
        "no graphics adapter for backend \"{name}\": {problem}\nInstall a graphics driver{other}. On Debian, \
         libegl1 and libgl1-mesa-dri give OpenGL and mesa-vulkan-drivers gives Vulkan, with or without a GPU."
    )))
}

/// Detects the absence of a GPU from device files. Probing Vulkan is slow, and in a container Mesa warns on stderr.
pub fn surely_no_gpu() -> bool {
    let devices = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    cfg!(target_os = "linux") && !devices.iter().any(|device| std::path::Path::new(device).exists())
}

pub fn new_instance(backends: Backends, display: Option<Box<dyn WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let mut plain = wgpu::InstanceDescriptor::new_without_display_handle();
    plain.backend_options.gl.fence_behavior = super::target::FENCES;
    wgpu::Instance::new(wgpu::InstanceDescriptor { backends, display, ..plain })
}

impl Gpu {
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        allow_software: bool,
    ) -> Result<Self, String> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .ok()
            .filter(|adapter| allow_software || adapter.get_info().device_type != wgpu::DeviceType::Cpu)
            .ok_or("none was found")?;
        let best = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: best.max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(best)
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            // For sample counts other than 4.
            required_features: adapter.features() & wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| error.to_string())?;

        let error = Arc::new(Mutex::new(None));
        let first_error = Arc::clone(&error);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first_error.lock().expect("no panic while locked").get_or_insert(error.to_string());
        }));
        let lost = Arc::<AtomicBool>::default();
        let now_lost = Arc::clone(&lost);
        device.set_device_lost_callback(move |_, _| now_lost.store(true, Ordering::Relaxed));
        Ok(Self { adapter, device, queue, error, lost })
    }

    /// A lost device is unusable, and a new one must be opened.
    pub fn is_lost(&self) -> bool {
        // The callback runs only during a poll.
        let _ = self.device.poll(wgpu::PollType::Poll);
        self.lost.load(Ordering::Relaxed)
    }

    /// The supported sample count nearest to `wanted`. It is 1 only if multisampling is not wanted or not supported.
    pub fn sample_count(&self, format: wgpu::TextureFormat, wanted: u32) -> u32 {
        let features =
            match self.device.features().contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                true => self.adapter.get_texture_format_features(format),
                false => format.guaranteed_format_features(self.device.features()),
            };
        let counts =
            features.flags.supported_sample_counts().into_iter().filter(|&count| count > 1 && wanted > 1);
        counts.min_by_key(|count| count.abs_diff(wanted)).unwrap_or(1)
    }

    /// Fails if the device has reported an error since the last check.
    pub fn check(&self) -> Result<(), Fault> {
        let error = self.error.lock().expect("no panic while locked").take();
        error.map_or(Ok(()), |error| Err(Fault::new(format!("the graphics driver failed: {error}"))))
    }

    pub fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn check_size(&self, what: &str, size: glam::UVec2) -> Result<(), Fault> {
        let limit = self.max_texture_side();
        if size.max_element() > limit {
            let size = format!("{}x{}", size.x, size.y);
            return Err(Fault::new(format!(
                "{what} needs {size} pixels, but this graphics adapter allows {limit} a side"
            )));
        }
        Ok(())
    }
}

pub fn extent(size: glam::UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub fn size_of_texture(texture: &wgpu::Texture) -> glam::UVec2 {
    glam::UVec2::new(texture.width(), texture.height())
}

/// A plain RGBA texture.
pub fn create_texture(gpu: &Gpu, size: glam::UVec2, usage: wgpu::TextureUsages) -> wgpu::Texture {
    create_texture_as(gpu, size, usage, wgpu::TextureFormat::Rgba8Unorm, 1)
}

pub fn create_texture_as(
    gpu: &Gpu,
    size: glam::UVec2,
    usage: wgpu::TextureUsages,
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}
