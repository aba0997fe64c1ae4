//! A C# project around a program.

use super::xml::msbuild_value;
use super::{Dotnet, DotnetLanguage, FOLDER, program};
use crate::model::Package;
use crate::model::program::Program;
use crate::sdk::app::{self, App, Local};
use crate::sdk::language::Language;

const START: &str = r#"<Project Sdk="Microsoft.NET.Sdk">

  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <Nullable>enable</Nullable>
  </PropertyGroup>

  <ItemGroup>
    <PackageReference Include="Pulumi" Version="3.*" />
"#;

pub fn write(program: &Program, name: &str, locals: Vec<Local>) -> App {
    let reference = |(package, root): (&Package, &str)| {
        let path = format!("{root}/{FOLDER}/{}.csproj", DotnetLanguage.package_name(&package.meta));
        format!("    <ProjectReference Include=\"{}\" />\n", msbuild_value(&path).replace('"', "&quot;"))
    };
    let references: String = app::used(&locals).into_iter().map(reference).collect();
    let sdks: Vec<_> = locals.into_iter().map(|local| Dotnet::new(local.input)).collect();
    let files = vec![
        ("Program.cs".to_owned(), program::print(program, &sdks.iter().collect::<Vec<_>>())),
        (format!("{name}.csproj"), format!("{START}{references}  </ItemGroup>\n\n</Project>\n")),
        (".gitignore".to_owned(), "/bin/\n/obj/\n".to_owned()),
    ];
    App { runtime: " dotnet", files, ..App::default() }
}
